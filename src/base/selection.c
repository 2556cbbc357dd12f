#include "base/selection.h"

#include <string.h>

#include "base/error.h"

static void list_other(struct selection *selection, const struct key *key)
{
    char *const list = selection->others;
    const size_t used = strlen(list);
    const int length = error_quotable(key->text, key->length);
    if (used + (size_t)length + sizeof ", , ..." <= sizeof selection->others)
        snprintf(list + used, sizeof selection->others - used, "%s%.*s", used ? ", " : "", length,
                 key->text);
    else if (strcmp(list + used - 3, "...") != 0)
        snprintf(list + used, sizeof selection->others - used, ", ...");
}

static bool take(void *context, const struct key *key, struct event event)
{
    struct selection *const selection = context;
    if (selection->depth == 1) {
        selection->passing = key && key->length == strlen(selection->name) &&
                             memcmp(key->text, selection->name, key->length) == 0;
        selection->found |= selection->passing;
        if (key && !selection->found)
            list_other(selection, key);
        key = NULL;
    }
    selection->depth = selection->depth + event_opens(event) - event_closes(event);
    return !selection->passing || selection->next.take(selection->next.context, key, event);
}

struct consumer selection_open(struct selection *selection, const char *name, struct consumer next)
{
    *selection = (struct selection){ .name = name, .next = next };
    return name ? (struct consumer){ take, selection } : next;
}

bool selection_finish(const struct selection *selection, struct toon_error *error)
{
    if (!selection->name || selection->found)
        return true;
    error_set(error, TOON_EINPUT, "the root has no field '%.*s'",
              error_quotable(selection->name, strlen(selection->name)), selection->name);
    return selection->others[0] && error_hint(error, "it has: %s", selection->others);
}
