#include "api/packing.h"
#include "tree/io.h"

enum { MOST_DECIMALS = 1000 };

static struct pack_options *packing(const struct option_use *use)
{
    return &((struct pack_settings *)use->target)->options;
}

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

static struct list list_open(const struct option_use *use, const void *array, size_t count,
                             size_t item_size)
{
    struct tree *const tree = ((struct pack_settings *)use->target)->tree;
    const char *const text = use->option.value;
    const size_t size = strlen(text) + 1;
    char *const copy = tree_allocate(tree, size, 1);
    void *const grown = tree_allocate(tree, count + size, item_size);
    if (!copy || !grown) {
        error_memory(use->error);
        return (struct list){ NULL, NULL };
    }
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

static void add_fields(const struct option_use *use)
{
    struct fields_named *const fields = &packing(use)->fields;
    struct list list = list_open(use, fields->items, fields->count, sizeof *fields->items);
    for (struct field *const items = list.array; list.rest; fields->items = items) {
        char *const name = list_take(&list);
        char *path = strchr(name, '=');
        if (path)
            *path++ = '\0';
        if (!*name || (path && !*path))
            error_set(use->error, TOON_EOPTION,
                      "--fields takes FIELD or NAME=FIELD between commas, and one is empty");
        for (size_t i = 0; i < fields->count; i++)
            if (strcmp(name, items[i].name) == 0)
                error_set(use->error, TOON_EOPTION, "--fields names '%s' twice", name);
        items[fields->count++] =
            (struct field){ option_utf8(name, use->error), path ? path : name };
    }
}

static void add_drops(const struct option_use *use)
{
    struct fields_named *const drops = &packing(use)->drops;
    struct list list = list_open(use, drops->items, drops->count, sizeof *drops->items);
    drops->at_any_depth = true;
    for (struct field *const items = list.array; list.rest; drops->items = items) {
        const char *const path = list_take(&list);
        if (!*path)
            error_set(use->error, TOON_EOPTION,
                      "--drop takes fields between commas, and one is empty");
        items[drops->count++] = (struct field){ path, path };
    }
}

static void add_cuts(const struct option_use *use)
{
    struct pack_options *const options = packing(use);
    struct list list = list_open(use, options->cuts, options->cut_count, sizeof *options->cuts);
    for (struct cut *const cuts = list.array; list.rest; options->cuts = cuts) {
        char *const field = list_take(&list);
        char *length = strrchr(field, '=');
        if (!length || length == field) {
            error_set(use->error, TOON_EOPTION,
                      "--truncate takes FIELD=N or FIELD=all between commas, not '%s'", field);
            return;
        }
        *length++ = '\0';
        const struct toon_option number = { "truncate", length };
        cuts[options->cut_count++] =
            (struct cut){ field, strcmp(length, "all") == 0
                                     ? WHOLE_TEXT
                                     : option_number(number, 1, INT64_MAX, use->error) };
    }
}

static void set_format(const struct option_use *use)
{
    packing(use)->form.forms = forms_named(use->option.value, use->error);
}

static void set_name(const struct option_use *use)
{
    struct pack_settings *const settings = use->target;
    settings->name = option_utf8(use->option.value, use->error);
}

static void set_reading(const struct option_use *use)
{
    struct pack_settings *const settings = use->target;
    settings->reading |= use->row->constant;
}

static void set_rounding(const struct option_use *use)
{
    packing(use)->rounds = true;
    packing(use)->decimals = (uint16_t)option_number(use->option, 0, MOST_DECIMALS, use->error);
}

#define FIELD(name) OPTION_FIELD(struct pack_settings, name)

const struct option_row packing_options[] = {
    { "format", 0, "F", "auto (default: the cheapest), toon, packed, json or text",
      .set = set_format },
    { "name", 0, "KEY", "put the value under KEY", .set = set_name },
    { "slurp", 's', NULL, "always make an array, even of one value or none", set_reading,
      .constant = TREE_SLURP },
    { "no-strict", 0, NULL, "keep the last value of a repeated key, otherwise an error",
      set_reading, .constant = TREE_LENIENT },
    { "path", 0, "P", "the records are at P, such as hits.hits or pages[].items",
      FIELD(options.path) },
    { "fields", 0, "a,b.c,x=d", "keep, reach into and rename fields of the records",
      .set = add_fields },
    { "drop", 0, "a,b.c,*_url", "remove fields from the records", .set = add_drops },
    { "drop-empty", 0, NULL, "remove fields that are null, \"\", [] or {}",
      FIELD(options.drops_empty) },
    { "truncate", 0, "F=N,...", "cut text in F after N characters; F may be *, and N all",
      .set = add_cuts },
    { "round", 0, "N", "round numbers to N decimals", .set = set_rounding },
    { "max-tokens", 0, "N", "drop records from the end until it fits, and say so in a comment",
      FIELD(options.max_tokens), .lowest = 1, .highest = INT64_MAX },
    { "by", 0, "F", "drop those with the lowest F first", FIELD(options.by) },
    { "fence", 0, NULL, "wrap in a code fence that the content cannot close",
      FIELD(options.form.fence) },
    { "rag", 0, NULL, "make tables of the hits in a retriever's response", FIELD(options.rag) },
    { "explain", 0, NULL, "say on stderr what was chosen and what it saved", FIELD(explain) },
    { 0 },
};

void pack_check_options(const struct pack_settings *settings, struct toon_error *error)
{
    const struct pack_options *const options = &settings->options;
    if (options->path && !*options->path)
        error_set(error, TOON_EOPTION, "--path takes keys joined by dots, or . for the root");
    if (options->by && !options->max_tokens)
        error_set(error, TOON_EOPTION, "--by needs --max-tokens");
}
