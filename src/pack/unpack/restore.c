#include "pack/unpack/restore.h"

static bool restore(struct restorer *restorer, struct node *node);

bool restore_refuse(const struct restorer *restorer, const struct node *member, const char *fault)
{
    return error_set(restorer->tree->error, TOON_EINPUT, "'%.*s' %s",
                     SPAN_QUOTED(name_text(member->name)), fault);
}

bool restore_refuse_marker(struct span key, struct toon_error *error)
{
    const struct marker marker = marker_parse(key);
    const struct span text = span_inside(key, marker.name_length + marker.named, 0);
    error_set(error, TOON_EINPUT, "unknown marker %.*s", SPAN_QUOTED(text));
    return error_hint(error, "toon(5) lists the markers; plain TOON is read without --unpack");
}

bool restore_charge(struct restorer *restorer, uint64_t size)
{
    restorer->allowance -= size < restorer->allowance ? size : restorer->allowance;
    return restorer->allowance > 0;
}

bool restore_charge_copy(struct restorer *restorer, const struct node *member)
{
    return restore_charge(restorer, node_size(member, restorer->allowance));
}

enum undone restore_later(struct restorer *restorer, struct node *member,
                          const struct marker_step *step)
{
    if (member->pending)
        return restore_refuse(restorer, member, "has markers that do not go together");
    member->pending = step->number;
    restorer->has_pending = true;
    return UNDO_DONE;
}

enum undone restore_object_later(struct restorer *restorer, struct node *member,
                                 const struct marker_step *step)
{
    return member->type == TOON_OBJECT ? restore_later(restorer, member, step)
                                       : restore_refuse(restorer, member, "is not an object");
}

static NEVER_INLINE const struct marker *learn_marker(struct tree *tree, struct name *key)
{
    struct marker *const marker = tree_allocate(tree, 1, sizeof *marker);
    if (!marker)
        return NULL;
    *marker = marker_parse(name_text(key));
    if (!marker->known) {
        restore_refuse_marker(name_text(key), tree->error);
        return NULL;
    }
    for (size_t i = 0; i < marker->count; i++)
        if (!(marker->steps[i].cache = tree_allocate(tree, 1, sizeof(struct node))))
            return NULL;
    marker->name =
        marker->named ? tree_name(tree, (struct span){ key->key.text, marker->name_length }) : key;
    return tree_failed(tree) ? NULL : (key->meaning = marker);
}

static const struct marker *marker_of(const struct restorer *restorer, const struct node *member)
{
    return member->name->meaning ? member->name->meaning
                                 : learn_marker(restorer->tree, member->name);
}

static bool has_use(const struct marker *marker, enum word_use use)
{
    return !marker->named && marker->steps[0].word->uses & use;
}

static enum undone restore_member(struct restorer *restorer, struct node *member,
                                  const struct marker *marker)
{
    bool restored = false;
    for (size_t i = marker->count; i-- > 0;) {
        const struct marker_step *const step = marker->steps + i;
        if (!restored && !step->word->early && !(restored = restore(restorer, member)))
            return UNDO_FAILED;
        const enum undone undone = step->word->undo(restorer, member, step);
        if (undone == UNDO_FAILED || undone == UNDO_GONE)
            return undone;
        restored |= undone == UNDO_PLAIN;
    }
    return (restored || restore(restorer, member)) && !tree_failed(restorer->tree);
}

const struct node *restore_repeat(const struct node *object)
{
    const struct node *repeat = NULL;
    NODE_EACH (member, object) {
        repeat = !repeat && member->name->slot ? member : repeat;
        member->name->slot = 1;
    }
    NODE_EACH (member, object)
        member->name->slot = 0;
    return repeat;
}

/* Puts the fields of the members that join in their place, and the others under their names. */
static NEVER_INLINE bool join_members(struct restorer *restorer, struct node *object, size_t count)
{
    struct node joined = { .items = object->items };
    if (count > 0 && !tree_container(restorer->tree, TOON_OBJECT, count + object->length, &joined))
        return false;
    NODE_EACH (member, object) {
        const struct marker *const marker = member->name->meaning;
        const struct node fields = *member;
        if (!has_use(marker, WORD_JOINS))
            node_add(&joined, node_named(marker->name, fields));
        else
            NODE_EACH (field, &fields)
                node_add(&joined, *field);
    }
    object->items = joined.items;
    object->length = joined.length;
    const struct node *const repeat = restore_repeat(object);
    return !repeat || restore_refuse(restorer, repeat, "gets two values when unpacked");
}

static NEVER_INLINE bool close_object(struct restorer *restorer, struct node *object)
{
    NODE_EACH (member, object)
        if (member->pending && word_of_number(member->pending)->close)
            return word_of_number(member->pending)->close(restorer, object, member);
    return true;
}

static bool restore_object(struct restorer *restorer, struct node *object)
{
    size_t kept = 0, joining = 0;
    bool marked = false;
    NODE_EACH (member, object) {
        const struct marker *const marker = marker_of(restorer, member);
        if (marker && has_use(marker, WORD_STANDS_IN) && object->length > 1)
            return restore_refuse(restorer, member, "has other keys beside it");
        const enum undone undone = marker ? restore_member(restorer, member, marker) : UNDO_FAILED;
        if (undone == UNDO_FAILED)
            return false;
        marked |= marker->count > 0;
        if (undone == UNDO_GONE)
            continue;
        if (has_use(marker, WORD_STANDS_IN)) {
            *object = node_named(object->name, *member);
            return !object->pending || restore_refuse(restorer, member, "needs a name");
        }
        if (has_use(marker, WORD_JOINS) && (member->type != TOON_OBJECT || member->pending))
            return restore_refuse(restorer, member, "is not an object");
        joining += has_use(marker, WORD_JOINS) ? member->length : 0;
        object->items[kept++] = *member;
    }
    object->length = (uint32_t)kept;
    return !marked || (join_members(restorer, object, joining) && close_object(restorer, object));
}

static bool restore(struct restorer *restorer, struct node *node)
{
    if (node->type == TOON_OBJECT)
        return restore_object(restorer, node);
    NODE_EACH (item, node)
        if (node_is_container(item) && !restore(restorer, item))
            return false;
    return true;
}

bool restore_document(struct restorer *restorer, struct node *root)
{
    return restore(restorer, root) && restore_resolve(restorer, root, NULL);
}
