#include "tokens/huggingface/fields.h"

const struct node *field(struct members_of fields, const char *key)
{
    const struct node *const member = node_member(fields.object, span_of(key));
    return node_is(member, TOON_NULL) ? NULL : member;
}

static void refuse_type(struct members_of fields, const char *key)
{
    error_set(fields.error, TOON_EOPTION, "'%s' in %s has the wrong type", key, fields.name);
}

const struct node *field_of_type(struct members_of fields, const char *key,
                                 enum toon_event_type type)
{
    const struct node *const member = field(fields, key);
    if (!member || member->type == type)
        return member;
    refuse_type(fields, key);
    return NULL;
}

struct span field_text(struct members_of fields, const char *key)
{
    const struct node *const member = field_of_type(fields, key, TOON_STRING);
    return member ? node_text(member) : span_of("");
}

bool field_flag(struct members_of fields, const char *key, bool otherwise)
{
    const struct node *const member = field(fields, key);
    if (member && member->type != TOON_TRUE && member->type != TOON_FALSE)
        refuse_type(fields, key);
    return member ? member->type == TOON_TRUE : otherwise;
}

bool fields_only(struct members_of fields, const char *keys)
{
    if (!node_is(fields.object, TOON_OBJECT))
        return error_set(fields.error, TOON_EOPTION, "%s is not an object", fields.name);
    NODE_EACH (member, fields.object)
        if (!span_is_among(name_text(member->name), keys))
            return unsupported(fields.error, "'%.*s' in %s", SPAN_QUOTED(name_text(member->name)),
                               fields.name);
    return true;
}

bool unsupported(struct toon_error *error, const char *format, ...)
{
    char part[sizeof error->reason];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(part, sizeof part, format, arguments);
    va_end(arguments);
    return error_set(error, TOON_EOPTION, "%s is not supported", part);
}
