#include "facts/location.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"

static bool join(char path[PATH_MAX], const char *folder, const char *name)
{
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

static bool holds(const char *folder, const char *name)
{
    char path[PATH_MAX];
    struct stat found;
    return join(path, folder, name) && lstat(path, &found) == 0;
}

static bool is_empty_or_missing(const char *folder)
{
    DIR *const listing = opendir(folder);
    if (!listing)
        return errno == ENOENT;
    const struct dirent *item;
    while ((item = readdir(listing)) &&
           (strcmp(item->d_name, ".") == 0 || strcmp(item->d_name, "..") == 0))
        continue;
    closedir(listing);
    return !item;
}

static bool is_home(const char *folder)
{
    const char *const home = getenv("HOME");
    struct stat ours, theirs;
    return home && stat(home, &theirs) == 0 && stat(folder, &ours) == 0 &&
           ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

/* In the home directory, .serena and .claude hold the user's settings, and mark no project. */
static bool is_project(const char *folder)
{
    return holds(folder, STORE_FOLDER) ||
           ((holds(folder, ".serena") || holds(folder, ".claude")) && !is_home(folder));
}

/* Emptiness is tested before the entries, which another writer may create in between. */
static bool is_store(const char *folder, bool named)
{
    const char *const slash = strrchr(folder, '/');
    return strcmp(slash ? slash + 1 : folder, STORE_FOLDER) == 0 ||
           (named && is_empty_or_missing(folder)) || holds(folder, STORE_ENTRIES);
}

static bool cannot_look(struct toon_error *error)
{
    return error_system(error, "look for the store");
}

static bool search_upward(char folder[PATH_MAX], struct toon_error *error)
{
    char project[PATH_MAX];
    if (!join(project, folder, ".") || !realpath(project, folder))
        return cannot_look(error);
    memcpy(project, folder, strlen(folder) + 1);
    while (!is_project(project)) {
        char *const slash = strrchr(project, '/');
        if (!slash) {
            error_set(error, TOON_EINPUT,
                      "no store: no " STORE_FOLDER ", .serena or .claude here or above");
            return error_hint(error, "start one with: mkdir " STORE_FOLDER);
        }
        *slash = '\0';
    }
    return join(folder, project, STORE_FOLDER) || cannot_look(error);
}

static void find_project_around(struct store_location *store)
{
    char *const folder = store->project, copy[PATH_MAX];
    memcpy(copy, store->folder, PATH_MAX);
    const bool has_name = strcmp(basename(copy), STORE_FOLDER) == 0;
    memcpy(copy, store->folder, PATH_MAX);
    snprintf(folder, PATH_MAX, "%s", dirname(copy));
    if (has_name || !search_upward(folder, &(struct toon_error){ .status = TOON_OK }))
        folder[0] = '\0';
}

bool store_locate(const char *named, struct store_location *store, struct toon_error *error)
{
    const bool is_named = named && *named;
    if (!join(store->folder, is_named ? named : ".", ""))
        return cannot_look(error);
    for (size_t end = strlen(store->folder); end > 1 && store->folder[end - 1] == '/';)
        store->folder[--end] = '\0';
    store->project[0] = '\0';
    if (is_named && is_empty_or_missing(store->folder))
        find_project_around(store);
    if (!holds(store->folder, STORE_ENTRIES) && errno == EACCES)
        return error_system(error, "read the store's folder");
    if (!is_store(store->folder, is_named) && !search_upward(store->folder, error))
        return false;
    return (join(store->entries, store->folder, STORE_ENTRIES) &&
            join(store->timeline, store->folder, STORE_TIMELINE)) ||
           cannot_look(error);
}
