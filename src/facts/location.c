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

/* If the file `name` is there, the path on its line replaces `folder`, to which it is relative. */
static void follow_pointer(char folder[PATH_MAX], const char *name, const char *prefix)
{
    char path[PATH_MAX], line[PATH_MAX];
    struct stat found;
    FILE *const file = join(path, folder, name) && stat(path, &found) == 0 && S_ISREG(found.st_mode)
                           ? fopen(path, "r")
                           : NULL;
    if (file && fgets(line, sizeof line, file) && strncmp(line, prefix, strlen(prefix)) == 0) {
        line[strcspn(line, "\r\n")] = '\0';
        const char *const target = line + strlen(prefix);
        if (join(path, *target == '/' ? "" : folder, target) && realpath(path, line))
            memcpy(folder, line, strlen(line) + 1);
    }
    if (file)
        fclose(file);
}

/* No checkout touches git's own folder, and all worktrees of a repository share it. */
static bool find_store_in_git(const char *project, char store[PATH_MAX])
{
    char git[PATH_MAX];
    memcpy(git, project, strlen(project) + 1);
    follow_pointer(git, ".git", "gitdir: ");
    if (strcmp(git, project) == 0 && !join(git, project, ".git"))
        return false;
    follow_pointer(git, "commondir", "");
    return holds(git, STORE_IN_GIT) && join(store, git, STORE_IN_GIT);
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
    while (!find_store_in_git(project, folder)) {
        if (is_project(project))
            return join(folder, project, STORE_FOLDER) || cannot_look(error);
        char *const slash = strrchr(project, '/');
        if (!slash) {
            error_set(error, TOON_EINPUT,
                      "no store: no " STORE_FOLDER ", .serena or .claude here or above");
            return error_hint(error, "start one with: mkdir .git/" STORE_IN_GIT
                                     ", or without git: mkdir " STORE_FOLDER);
        }
        *slash = '\0';
    }
    return true;
}

static void find_project_around(struct store_location *store)
{
    char *const folder = store->project, copy[PATH_MAX];
    memcpy(copy, store->folder, PATH_MAX);
    const bool has_name = strcmp(basename(copy), STORE_FOLDER) == 0;
    memcpy(copy, store->folder, PATH_MAX);
    snprintf(folder, PATH_MAX, "%s", dirname(copy));
    if (has_name || !search_upward(folder, &(struct toon_error){ .status = TOON_OK }) ||
        (realpath(store->folder, copy) && strcmp(copy, folder) == 0))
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
