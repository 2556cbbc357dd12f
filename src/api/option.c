#include "api/option.h"

#include <inttypes.h>
#include <string.h>

#include "base/literal.h"
#include "base/scan.h"

bool option_is_flag(struct toon_option option, const char *name, struct toon_error *error)
{
    return strcmp(option.name, name) == 0 &&
           (!option.value || error_set(error, TOON_EOPTION, "--%s takes no value", name));
}

bool option_has_value(struct toon_option option, const char *name, struct toon_error *error)
{
    if (strcmp(option.name, name) != 0)
        return false;
    if (!option.value)
        error_set(error, TOON_EOPTION, "--%s needs a value", name);
    return option.value != NULL;
}

void option_refuse(struct toon_option option, struct toon_error *error)
{
    error_set(error, TOON_EOPTION, "unknown option --%s", option.name);
}

uint64_t option_number(struct toon_option option, uint64_t lowest, uint64_t highest,
                       struct toon_error *error)
{
    uint64_t number = 0;
    const char *at = option.value;
    for (; is_digit(*at) && number < UINT64_MAX / 10; at++)
        number = number * 10 + (uint64_t)(*at - '0');
    if (at != option.value && *at == '\0' && number >= lowest && number <= highest)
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

bool option_names_spec_3(const char *value, struct toon_error *error)
{
    if ((value[0] != '3' && value[0] != '4') ||
        (value[1] && (value[1] != '.' || !is_digit(value[2]) || value[3])))
        error_set(error, TOON_EOPTION, "--spec takes 3 or 4, not '%s'", value);
    return value[0] == '3';
}

bool decoding_take_option(struct toon_decode_options *decoding, struct toon_option option,
                          struct toon_error *error)
{
    if (option_is_flag(option, "compact", error))
        decoding->layout =
            decoding->layout == TOON_JSON_LINES ? TOON_JSON_LINES : TOON_JSON_COMPACT;
    else if (option_is_flag(option, "lines", error))
        decoding->layout = TOON_JSON_LINES;
    else if (option_has_value(option, "name", error))
        decoding->name = option.value;
    else if (option_has_value(option, "indent", error))
        decoding->indent = (uint8_t)option_number(option, 1, TOON_MAX_INDENT, error);
    else if (option_is_flag(option, "no-strict", error))
        decoding->lenient = true;
    else if (option_is_flag(option, "force", error))
        decoding->refuse_foreign = false;
    else if (option_has_value(option, "spec", error))
        decoding->spec3 = option_names_spec_3(option.value, error);
    else if (option_is_flag(option, "expand-paths", error))
        decoding->expand_paths = true;
    else
        return false;
    return true;
}
