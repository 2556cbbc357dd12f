#include "api/packing.h"
#include "api/tokenizer.h"
#include "tree/io.h"

enum { MOST_DECIMALS = 1000 };

static unsigned forms_named(const char *name, struct toon_error *error)
{
    static const struct {
        const char *name;
        unsigned forms;
    } formats[] = { { "auto", FORMS_AUTO },
                    { "toon", FORMS_TOON },
                    { "packed", FORMS_PACKED },
                    { "json", 1 << FORM_JSON },
                    { "text", 1 << FORM_TEXT } };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcmp(name, formats[i].name) == 0)
            return formats[i].forms;
    error_set(error, TOON_EOPTION, "--format takes auto, toon, packed, json or text, not '%s'",
              name);
    return 0;
}

/* A list between commas, and room for an array to grow by its items. */
struct list {
    char *rest; /* NULL after the last item, or a failure */
    void *array;
};

static struct list list_open(struct tree *tree, const char *text, const void *array, size_t count,
                             size_t item_size)
{
    const size_t size = strlen(text) + 1;
    char *const copy = tree_allocate(tree, size, 1);
    void *const grown = tree_allocate(tree, count + size, item_size);
    if (!copy || !grown)
        return (struct list){ NULL, NULL };
    return (struct list){ memcpy(copy, text, size),
                          count > 0 ? memcpy(grown, array, count * item_size) : grown };
}

static char *list_take(struct list *list)
{
    char *const item = list->rest + strspn(list->rest, " ");
    list->rest = strchr(item, ',');
    if (list->rest)
        *list->rest++ = '\0';
    return item;
}

static void add_fields(struct fields_named *fields, const char *text, struct tree *tree)
{
    struct list list = list_open(tree, text, fields->items, fields->count, sizeof *fields->items);
    for (struct field *const items = list.array; list.rest; fields->items = items) {
        char *const name = list_take(&list);
        char *path = strchr(name, '=');
        if (path)
            *path++ = '\0';
        if (!*name || (path && !*path))
            error_set(tree->error, TOON_EOPTION,
                      "--fields takes FIELD or NAME=FIELD between commas, and one is empty");
        for (size_t i = 0; i < fields->count; i++)
            if (strcmp(name, items[i].name) == 0)
                error_set(tree->error, TOON_EOPTION, "--fields names '%s' twice", name);
        items[fields->count++] =
            (struct field){ option_utf8(name, tree->error), path ? path : name };
    }
}

static void add_drops(struct fields_named *drops, const char *text, struct tree *tree)
{
    struct list list = list_open(tree, text, drops->items, drops->count, sizeof *drops->items);
    drops->at_any_depth = true;
    for (struct field *const items = list.array; list.rest; drops->items = items) {
        const char *const path = list_take(&list);
        if (!*path)
            error_set(tree->error, TOON_EOPTION,
                      "--drop takes fields between commas, and one is empty");
        items[drops->count++] = (struct field){ path, path };
    }
}

static void add_cuts(struct pack_options *options, const char *text, struct tree *tree)
{
    struct list list =
        list_open(tree, text, options->cuts, options->cut_count, sizeof *options->cuts);
    for (struct cut *const cuts = list.array; list.rest; options->cuts = cuts) {
        char *const field = list_take(&list);
        char *length = strrchr(field, '=');
        if (!length || length == field) {
            error_set(tree->error, TOON_EOPTION,
                      "--truncate takes FIELD=N or FIELD=all between commas, not '%s'", field);
            return;
        }
        *length++ = '\0';
        const struct toon_option number = { "truncate", length };
        cuts[options->cut_count++] =
            (struct cut){ field, strcmp(length, "all") == 0
                                     ? WHOLE_TEXT
                                     : option_number(number, 1, INT64_MAX, tree->error) };
    }
}

void pack_take_option(struct pack_settings *settings, struct toon_option option, struct tree *tree)
{
    struct pack_options *const options = &settings->options;
    struct toon_error *const error = tree->error;
    if (option_has_value(option, "format", error))
        options->form.forms = forms_named(option.value, error);
    else if (option_has_value(option, "name", error))
        settings->name = option_utf8(option.value, error);
    else if (option_is_flag(option, "slurp", error))
        settings->reading |= TREE_SLURP;
    else if (option_is_flag(option, "no-strict", error))
        settings->reading |= TREE_LENIENT;
    else if (option_has_value(option, "tokenizer", error))
        settings->tokenizer = option_tokenizer("--tokenizer", option.value, error);
    else if (option_has_value(option, "path", error))
        options->path = option.value;
    else if (option_has_value(option, "fields", error))
        add_fields(&options->fields, option.value, tree);
    else if (option_has_value(option, "drop", error))
        add_drops(&options->drops, option.value, tree);
    else if (option_is_flag(option, "drop-empty", error))
        options->drops_empty = true;
    else if (option_has_value(option, "truncate", error))
        add_cuts(options, option.value, tree);
    else if (option_has_value(option, "round", error))
        options->rounds = true,
        options->decimals = (uint16_t)option_number(option, 0, MOST_DECIMALS, error);
    else if (option_has_value(option, "max-tokens", error))
        options->max_tokens = option_number(option, 1, INT64_MAX, error);
    else if (option_has_value(option, "by", error))
        options->by = option.value;
    else if (option_is_flag(option, "fence", error))
        options->form.fence = true;
    else if (option_is_flag(option, "rag", error))
        options->rag = true;
    else if (option_is_flag(option, "explain", error))
        settings->explain = true;
    else
        option_refuse(option, error);
}

void pack_check_options(const struct pack_settings *settings, struct toon_error *error)
{
    const struct pack_options *const options = &settings->options;
    if (options->path && !*options->path)
        error_set(error, TOON_EOPTION, "--path takes keys joined by dots, or . for the root");
    if (options->by && !options->max_tokens)
        error_set(error, TOON_EOPTION, "--by needs --max-tokens");
}
