#include "api/option.h"

#include <inttypes.h>
#include <string.h>

#include "base/digits.h"
#include "base/scan.h"

void option_set_flag(const struct option_use *use)
{
    *(bool *)use->target = true;
}

void option_set_text(const struct option_use *use)
{
    *(const char **)use->target = use->option.value;
}

void option_set_number(const struct option_use *use)
{
    *(uint64_t *)use->target =
        option_number(use->option, use->row->lowest, use->row->highest, use->error);
}

void option_apply(const struct option_row *row, void *settings, const char *value,
                  struct toon_error *error)
{
    if (!row->value != !value)
        error_set(error, TOON_EOPTION, "--%s %s", row->name,
                  value ? "takes no value" : "needs a value");
    else
        row->set(&(struct option_use){
            { row->name, value }, row, (char *)settings + row->offset, error });
}

static void apply_by_name(const struct option_group *groups, struct toon_option option,
                          struct toon_error *error)
{
    for (const struct option_group *group = groups; group->rows; group++) {
        for (const struct option_row *row = group->rows; row->name; row++) {
            if (strcmp(row->name, option.name) == 0) {
                option_apply(row, group->settings, option.value, error);
                return;
            }
        }
    }
    error_set(error, TOON_EOPTION, "unknown option --%s", option.name);
}

void options_apply(const struct option_group *groups, const struct toon_option *options,
                   struct toon_error *error)
{
    for (; options && options->name && !error_failed(error); options++)
        apply_by_name(groups, *options, error);
}

uint64_t option_number(struct toon_option option, uint64_t lowest, uint64_t highest,
                       struct toon_error *error)
{
    const uint64_t number = digits_value(span_of(option.value), 10);
    if (number != UINT64_MAX && number >= lowest && number <= highest)
        return number;
    char bound[32] = "";
    if (highest < INT64_MAX)
        snprintf(bound, sizeof bound, " to %" PRIu64, highest);
    error_set(error, TOON_EOPTION, "--%s takes a whole number from %" PRIu64 "%s, not '%s'",
              option.name, lowest, bound, option.value);
    return lowest;
}

const char *option_utf8(const char *name, struct toon_error *error)
{
    if (scan_valid_utf8(name, strlen(name)) != strlen(name))
        error_set(error, TOON_EOPTION, "the name '%s' is not UTF-8", name);
    return name;
}

void option_set_indent(const struct option_use *use)
{
    *(uint8_t *)use->target = (uint8_t)option_number(use->option, 1, TOON_MAX_INDENT, use->error);
}

void option_set_spec3(const struct option_use *use)
{
    const char *const value = use->option.value;
    if ((value[0] != '3' && value[0] != '4') ||
        (value[1] && (value[1] != '.' || !is_digit(value[2]) || value[3])))
        error_set(use->error, TOON_EOPTION, "--spec takes 3 or 4, not '%s'", value);
    *(bool *)use->target = value[0] == '3';
}
