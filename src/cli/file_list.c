#include "cli/file_list.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/source.h"
#include "base/utf16.h"
#include "cli/input_file.h"
#include "cli/report.h"

static void note_failure(struct file_list *list, const char *path, const struct toon_error *error)
{
    const enum exit_status status = error_failed(error) ? report(path, error) : EXIT_DONE;
    list->status = status > list->status ? status : list->status;
}

void file_list_add(struct file_list *list, const char *path)
{
    struct toon_error error = { .status = TOON_OK };
    list->count += buffer_append(&list->paths, path, strlen(path) + 1) || error_memory(&error);
    note_failure(list, path, &error);
}

/* As git judges, by a NUL near the start. UTF-16 is text, which is then named as not UTF-8. */
static bool is_binary(const char *path)
{
    char start[8000];
    FILE *const file = fopen(path, "rb");
    const size_t length = file ? fread(start, 1, sizeof start, file) : 0;
    if (file)
        fclose(file);
    return length > 0 && memchr(start, '\0', length) &&
           utf16_mark_of((struct span){ start, length }) == UTF16_UNMARKED;
}

static void add_folder(struct file_list *list, char path[PATH_MAX])
{
    struct toon_error error = { .status = TOON_OK };
    struct dirent **entries = NULL;
    const size_t length = strlen(path);
    const int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        error_system(&error, "read the folder");
    for (int i = 0; i < count; free(entries[i++])) {
        const char *const name = entries[i]->d_name;
        struct stat found;
        errno = ENAMETOOLONG;
        if ((size_t)snprintf(path + length, PATH_MAX - length, "%s%s",
                             path[length - 1] == '/' ? "" : "/", name) >= PATH_MAX - length ||
            lstat(path, &found) != 0)
            error_system(&error, "read all of the folder");
        else if (S_ISDIR(found.st_mode) && name[0] != '.')
            add_folder(list, path);
        else if (S_ISREG(found.st_mode) && is_binary(path))
            list->binary++;
        else if (S_ISREG(found.st_mode))
            file_list_add(list, path);
        path[length] = '\0';
    }
    free(entries);
    note_failure(list, path, &error);
}

void file_list_add_tree(struct file_list *list, const char *path)
{
    struct stat found;
    char folder[PATH_MAX];
    if (strcmp(path, "-") == 0 || stat(path, &found) != 0 || !S_ISDIR(found.st_mode)) {
        file_list_add(list, path);
        return;
    }
    snprintf(folder, sizeof folder, "%s", path);
    add_folder(list, folder);
}

void file_list_add_from(struct file_list *list, const char *path)
{
    struct toon_error error = { .status = TOON_OK };
    struct buffer names = { 0 };
    struct input_file file;
    if (input_file_open(&file, path, &error)) {
        source_read_all(file.source, SIZE_MAX, &names, &error);
        input_file_close(&file);
    }
    for (size_t at = 0; at < names.length && error.status <= TOON_EINPUT;
         at += strlen(names.bytes + at) + 1) {
        const char *const name = names.bytes + at;
        if (!*name || (strcmp(name, "-") == 0 && strcmp(path, "-") == 0))
            error_set(&error, TOON_EINPUT, "a name in the list is empty, or is the list itself");
        else
            file_list_add(list, name);
    }
    buffer_free(&names);
    note_failure(list, file.name, &error);
}
