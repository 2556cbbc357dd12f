#include "api/decoding.h"

#define FIELD(name) OPTION_FIELD(struct toon_decode_options, name)

static void set_force(const struct option_use *use)
{
    struct toon_decode_options *const decoding = use->target;
    decoding->refuse_foreign = false;
}

const struct option_row syntax_options[] = {
    { "indent", 0, "N", "spaces a level in the input (default 2)", option_set_indent,
      .offset = offsetof(struct toon_decode_options, indent) },
    { "spec", 0, "3", "read a 3.x file, where lines that start with # are data", option_set_spec3,
      .offset = offsetof(struct toon_decode_options, spec3) },
    { "force", 0, NULL, "read as TOON what would be refused as JSON", .set = set_force },
    { 0 },
};

/* JSON Lines are compact already, so --lines wins in either order. */
static void set_layout(const struct option_use *use)
{
    struct toon_decode_options *const decoding = use->target;
    if (decoding->layout != TOON_JSON_LINES)
        decoding->layout = (enum toon_json_layout)use->row->constant;
}

const struct option_row decoding_options[] = {
    { "compact", 'c', NULL, "write one line", set_layout, .constant = TOON_JSON_COMPACT },
    { "lines", 'l', NULL, "write an array as JSON Lines", set_layout, .constant = TOON_JSON_LINES },
    { "name", 0, "KEY", "write only the root's field KEY", FIELD(name) },
    { "no-strict", 0, NULL, "forgive counts, duplicate keys, indentation and blank lines",
      FIELD(lenient) },
    { "expand-paths", 0, NULL, "turn dotted keys into nested objects", FIELD(expand_paths) },
    { 0 },
};
