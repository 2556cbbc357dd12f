#include "tokens/huggingface/locate.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/span.h"

/* False if it is too long. */
PRINTF_LIKE(2, 3) static bool write_path(char path[PATH_MAX], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(path, PATH_MAX, format, arguments);
    va_end(arguments);
    return length > 0 && length < PATH_MAX;
}

/* Hugging Face's library reads a leading ~ in its settings as HOME. */
static bool under_setting(char path[PATH_MAX], const char *variable, const char *rest)
{
    const char *const value = getenv(variable), *const home = getenv("HOME");
    if (!value || !*value)
        return false;
    return home && span_starts(span_of(value), "~/")
               ? write_path(path, "%s%s%s", home, value + 1, rest)
               : write_path(path, "%s%s", value, rest);
}

static bool under_cache(char path[PATH_MAX], const char *rest)
{
    char folder[PATH_MAX];
    return ((under_setting(folder, "XDG_CACHE_HOME", "") && folder[0] == '/') ||
            under_setting(folder, "HOME", "/.cache")) &&
           write_path(path, "%s%s", folder, rest);
}

bool locate_in_folder(const char *folder, char path[PATH_MAX])
{
    struct stat status;
    return *folder && write_path(path, "%s/tokenizer.json", folder) && stat(path, &status) == 0;
}

static bool locate_in_snapshot(const char *model, const char *revision, char path[PATH_MAX])
{
    char folder[PATH_MAX];
    return write_path(folder, "%s/snapshots/%s", model, revision) && locate_in_folder(folder, path);
}

/* A model that was fetched by a commit or a tag has no main, and one snapshot leaves no doubt. */
static bool locate_in_only_snapshot(const char *model, char path[PATH_MAX])
{
    char found[PATH_MAX];
    DIR *const snapshots = write_path(found, "%s/snapshots", model) ? opendir(found) : NULL;
    if (!snapshots)
        return false;
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(snapshots));)
        if (entry->d_name[0] != '.' && locate_in_snapshot(model, entry->d_name, found))
            count += write_path(path, "%s", found);
    closedir(snapshots);
    return count == 1;
}

bool locate_in_hub(const char *name, char path[PATH_MAX])
{
    char hub[PATH_MAX], model[PATH_MAX], revision[128];
    const char *const slash = strchr(name, '/');
    if (!slash || strchr(slash + 1, '/') ||
        !(under_setting(hub, "HF_HUB_CACHE", "") ||
          under_setting(hub, "HUGGINGFACE_HUB_CACHE", "") ||
          under_setting(hub, "HF_HOME", "/hub") || under_cache(hub, "/huggingface/hub")) ||
        !write_path(model, "%s/models--%.*s--%s", hub, (int)(slash - name), name, slash + 1))
        return false;
    FILE *const reference = write_path(path, "%s/refs/main", model) ? fopen(path, "re") : NULL;
    if (!reference)
        return locate_in_only_snapshot(model, path);
    const bool read = fscanf(reference, "%127s", revision) == 1;
    fclose(reference);
    return read && locate_in_snapshot(model, revision, path);
}

/* By the path, so that a file that changes replaces its own entry. */
bool locate_compiled(const char *file, char path[PATH_MAX])
{
    char real[PATH_MAX], folder[PATH_MAX];
    return realpath(file, real) && under_cache(folder, "/toon-tools/tokenizers") &&
           write_path(path, "%s/%016" PRIx64, folder,
                      hash_text(HASH_GOLDEN_RATIO, real, strlen(real)));
}
