#include "cli/pack_options.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "base/scan.h"
#include "cli/command.h"
#include "cli/report.h"
#include "cli/tokenizer.h"

enum { MOST_DECIMALS = 1000 };

const char *checked_name(const char *name)
{
    if (scan_valid_utf8(name, strlen(name)) != strlen(name))
        usage_error("the name '%s' is not UTF-8", name);
    return name;
}

static unsigned option_format(void)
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
        if (strcmp(optarg, formats[i].name) == 0)
            return formats[i].forms;
    usage_error("--format takes auto, toon, packed, json or text, not '%s'", optarg);
}

static void *grown(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    struct toon_error error = { .status = TOON_OK };
    items = array_grow(items, capacity, needed, item_size);
    if (!items && !error_memory(&error))
        exit((int)report(NULL, &error));
    return items;
}

/* Takes the next item off a list between commas. Sets *list to NULL after the last. */
static char *next_item(char **list)
{
    char *const item = *list + strspn(*list, " ");
    *list = strchr(item, ',');
    if (*list)
        *(*list)++ = '\0';
    return item;
}

static void add_field(struct field_store *store, struct fields_named *fields, struct field field)
{
    fields->items = store->items =
        grown(store->items, &store->capacity, fields->count + 1, sizeof *store->items);
    store->items[fields->count++] = field;
}

static void option_fields(struct pack_settings *settings)
{
    struct fields_named *const fields = &settings->options.fields;
    for (char *list = optarg; list;) {
        char *const name = next_item(&list);
        char *path = strchr(name, '=');
        if (path)
            *path++ = '\0';
        if (!*name || (path && !*path))
            usage_error("--fields takes FIELD or NAME=FIELD between commas, and one is empty");
        for (size_t i = 0; i < fields->count; i++)
            if (strcmp(name, fields->items[i].name) == 0)
                usage_error("--fields names '%s' twice", name);
        add_field(&settings->fields, fields,
                  (struct field){ checked_name(name), path ? path : name });
    }
}

static void option_drop(struct pack_settings *settings)
{
    settings->options.drops.patterns = true;
    for (char *list = optarg; list;) {
        const char *const pattern = next_item(&list);
        if (!*pattern)
            usage_error("--drop takes fields between commas, and one is empty");
        add_field(&settings->drops, &settings->options.drops, (struct field){ pattern, pattern });
    }
}

static void option_truncate(struct pack_settings *settings)
{
    struct pack_options *const options = &settings->options;
    for (char *list = optarg; list;) {
        char *const field = next_item(&list);
        optarg = strrchr(field, '=');
        if (!optarg || optarg == field)
            usage_error("--truncate takes FIELD=N or FIELD=all between commas, not '%s'", field);
        *optarg++ = '\0';
        options->cuts = settings->cuts = grown(settings->cuts, &settings->cut_capacity,
                                               options->cut_count + 1, sizeof *settings->cuts);
        settings->cuts[options->cut_count++] =
            (struct cut){ field, strcmp(optarg, "all") == 0
                                     ? WHOLE_TEXT
                                     : option_count("--truncate", 1, INT64_MAX) };
    }
}

static bool toon_is_switched_off(void)
{
    const char *const value = getenv("USE_TOON_FORMAT");
    return value && (strcasecmp(value, "false") == 0 || strcmp(value, "0") == 0);
}

void pack_settings_read(struct pack_settings *settings, int argc, char **argv)
{
    enum {
        FORMAT = LONG_ONLY,
        NOTATION,
        NAME,
        PATH,
        FIELDS,
        DROP,
        DROP_EMPTY,
        TRUNCATE,
        ROUND,
        MAX_TOKENS,
        BY,
        FENCE,
        RAG,
        EXPLAIN
    };
    static const struct option known[] = {
        { "format", required_argument, NULL, FORMAT },
        { "name", required_argument, NULL, NAME },
        { "slurp", no_argument, NULL, 's' },
        { "tokenizer", required_argument, NULL, 't' },
        { "notation", required_argument, NULL, NOTATION },
        { "path", required_argument, NULL, PATH },
        { "fields", required_argument, NULL, FIELDS },
        { "drop", required_argument, NULL, DROP },
        { "drop-empty", no_argument, NULL, DROP_EMPTY },
        { "truncate", required_argument, NULL, TRUNCATE },
        { "round", required_argument, NULL, ROUND },
        { "max-tokens", required_argument, NULL, MAX_TOKENS },
        { "by", required_argument, NULL, BY },
        { "fence", no_argument, NULL, FENCE },
        { "rag", no_argument, NULL, RAG },
        { "explain", no_argument, NULL, EXPLAIN },
        { "output", required_argument, NULL, 'o' },
        COMMON_OPTIONS,
    };
    struct pack_options *const options = &settings->options;
    const char *tokenizer = NULL;
    for (int option; (option = next_option(argc, argv, known)) != -1;) {
        switch (option) {
        case FORMAT:
            options->form.forms = option_format();
            break;
        case NAME:
            settings->name = checked_name(optarg);
            break;
        case 's':
            settings->slurp = true;
            break;
        case 't':
            tokenizer = optarg;
            break;
        case FIELDS:
            option_fields(settings);
            break;
        case NOTATION:
            options->form.notation = (uint8_t)option_count("--notation", 1, LATEST_NOTATION);
            break;
        case PATH:
            options->path = optarg;
            if (!*optarg)
                usage_error("--path takes keys joined by dots, or . for the root");
            break;
        case DROP:
            option_drop(settings);
            break;
        case DROP_EMPTY:
            options->drops_empty = true;
            break;
        case TRUNCATE:
            option_truncate(settings);
            break;
        case ROUND:
            options->decimals = (uint16_t)option_count("--round", 0, MOST_DECIMALS);
            options->rounds = true;
            break;
        case MAX_TOKENS:
            options->max_tokens = option_count("--max-tokens", 1, INT64_MAX);
            break;
        case BY:
            options->by = optarg;
            break;
        case FENCE:
            options->form.fence = true;
            break;
        case RAG:
            options->rag = true;
            break;
        case EXPLAIN:
            settings->explain = true;
            break;
        case 'o':
            settings->output = optarg;
            break;
        }
    }
    settings->tokenizer = choose_tokenizer(tokenizer);
    if (options->by && !options->max_tokens)
        usage_error("--by needs --max-tokens");
    if (options->rag && !options->form.forms && toon_is_switched_off())
        options->form.forms = 1 << FORM_TEXT;
}
