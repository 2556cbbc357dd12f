#include "facts/admit.h"

#include <sys/random.h>

#include "base/hash.h"
#include "facts/entries.h"
#include "facts/fact.h"
#include "facts/identity.h"

/* jq 1.6 gives up at 128 levels of objects, and one such line would stop it reading the store. */
enum { FACT_MAX_DEPTH = 100 };

static bool nests_within(const struct node *value, size_t levels)
{
    NODE_EACH (item, value)
        if (levels == 0 || !nests_within(item, levels - 1))
            return false;
    return true;
}

bool admit_facts(struct tree *tree, struct node *facts, double min_score,
                 struct toon_listener listener)
{
    const uint32_t records = facts->length;
    uint32_t valid = 0;
    facts->length = 0;
    for (uint32_t i = 0; i < records; i++) {
        struct node *const fact = facts->items + i;
        struct toon_error fault = { .status = TOON_OK };
        if (fact_normalise(tree, fact, &fault) && !nests_within(fact, FACT_MAX_DEPTH))
            error_set(&fault, TOON_ELIMIT, "it nests deeper than %d levels", FACT_MAX_DEPTH);
        if (fault.status == TOON_ENOMEM)
            return error_memory(tree->error);
        valid += !error_failed(&fault);
        if (error_failed(&fault))
            listener_note(&listener, "dropped record %zu: %.150s", (size_t)i + 1, fault.reason);
        else if (fact_score(tree, fact) >= min_score)
            node_add(facts, *fact);
    }
    if (valid > 0 || records == 0)
        return !tree_failed(tree);
    error_set(tree->error, TOON_EINPUT, "no record is a fact");
    return error_hint(tree->error,
                      "a fact has a title, a summary and a relevance_score from 0 to 1");
}

/* The new facts are the set, and the store streams past it. A key's value is set once the
 * store is known to hold it. */
struct new_facts {
    struct key_set set;
    struct buffer identity;
};

static bool identify(struct buffer *identity, struct span title, struct span summary)
{
    identity->length = 0;
    return identity_append(identity, title) && identity_append(identity, summary);
}

static struct key *new_fact_key(struct new_facts *new_facts, const struct node *fact)
{
    const size_t count = new_facts->set.count;
    if (!identify(&new_facts->identity, node_text(fact_get(fact, FACT_TITLE)),
                  node_text(fact_get(fact, FACT_SUMMARY))))
        return NULL;
    struct key *const key =
        key_set_add(&new_facts->set, new_facts->identity.bytes, new_facts->identity.length);
    if (key && new_facts->set.count > count)
        key->value = false;
    return key;
}

static bool mark_stored(void *context, const struct entry *entry)
{
    struct new_facts *const new_facts = context;
    if (!identify(&new_facts->identity, entry_text(entry, ENTRY_TITLE),
                  entry_text(entry, ENTRY_SUMMARY)))
        return false;
    struct key *const key =
        key_set_find(&new_facts->set, new_facts->identity.bytes, new_facts->identity.length);
    if (key)
        key->value = true;
    return true;
}

bool admit_only_new(struct tree *tree, struct node *facts, FILE *entries)
{
    struct new_facts new_facts = { .set.seed = hash_seed() };
    const struct entry_visitor visitor = { .visit = mark_stored, .context = &new_facts };
    const uint32_t count = facts->length;
    bool going = true;
    for (uint32_t i = 0; i < count && going; i++)
        going = new_fact_key(&new_facts, facts->items + i) || error_memory(tree->error);
    going = going && entries_scan(entries, &visitor, tree->error);
    facts->length = 0;
    for (uint32_t i = 0; i < count && going; i++) {
        struct key *const key = new_fact_key(&new_facts, facts->items + i);
        if (!key) {
            going = error_memory(tree->error);
        } else if (!key->value) {
            key->value = true;
            node_add(facts, facts->items[i]);
        }
    }
    key_set_free(&new_facts.set);
    buffer_free(&new_facts.identity);
    return going;
}

static struct node new_uuid4(struct tree *tree)
{
    char text[] = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx";
    uint8_t random[sizeof text] = { 0 };
    if (getentropy(random, sizeof random) != 0)
        error_system(tree->error, "get random bytes");
    for (size_t i = 0; text[i]; i++)
        if (text[i] == 'x' || text[i] == 'y')
            text[i] = "0123456789abcdef"[text[i] == 'x' ? random[i] % 16 : 8 + random[i] % 4];
    return tree_string(tree, span_of(text));
}

static void set_member(struct tree *tree, struct node *fact, const char *name, struct node value,
                       bool keeps_own)
{
    struct node *const own = node_member(fact, span_of(name));
    if (!own)
        node_add(fact, node_named(tree_name(tree, span_of(name)), value));
    else if (!keeps_own)
        *own = node_named(own->name, value);
}

bool admit_stamp(struct tree *tree, struct node *facts, const struct stamp *stamp)
{
    enum { STAMPS = 4 };
    char text[48];
    const size_t length = strftime(text, sizeof text - 1, "%Y-%m-%dT%H:%M:%S%z", &stamp->time);
    memmove(text + length - 1, text + length - 2, 3);
    text[length - 2] = ':';
    const struct node date = tree_string(tree, span_of(text));

    NODE_EACH (fact, facts) {
        const struct node plain = *fact;
        if (!tree_container(tree, TOON_OBJECT, (size_t)plain.length + STAMPS, fact))
            return false;
        NODE_EACH (member, &plain)
            node_add(fact, *member);
        set_member(tree, fact, "id", new_uuid4(tree), stamp->keeps_own);
        set_member(tree, fact, "found_date", date, stamp->keeps_own);
        set_member(tree, fact, "auto_extracted", node_of(TOON_TRUE), stamp->keeps_own);
        if (stamp->origin.length > 0)
            set_member(tree, fact, "origin", tree_string(tree, stamp->origin), stamp->keeps_own);
    }
    return !tree_failed(tree);
}
