#include "facts/admit.h"

#include <sys/random.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/keys.h"
#include "base/span.h"
#include "facts/entries.h"
#include "facts/fact.h"
#include "facts/identity.h"

/* jq 1.6 gives up at 128 levels of objects, and one such line would stop it reading the store. */
enum { FACT_MAX_DEPTH = 100 };

static void drop(cJSON *facts, cJSON *fact)
{
    cJSON_Delete(cJSON_DetachItemViaPointer(facts, fact));
}

static bool nests_within(const cJSON *value, size_t levels)
{
    for (const cJSON *child = value->child; child; child = child->next)
        if (levels == 0 || !nests_within(child, levels - 1))
            return false;
    return true;
}

bool admit_facts(cJSON *facts, double min_score, struct toon_listener listener,
                 struct toon_error *error)
{
    size_t records = 0, valid = 0;
    for (cJSON *fact = facts->child, *next; fact; fact = next) {
        next = fact->next;
        records++;
        struct toon_error fault = { .status = TOON_OK }, warning = fault;
        if (fact_normalise(fact, &fault) && !nests_within(fact, FACT_MAX_DEPTH))
            error_set(&fault, TOON_ELIMIT, "it nests deeper than %d levels", FACT_MAX_DEPTH);
        if (fault.status == TOON_ENOMEM)
            return error_memory(error);
        if (error_failed(&fault)) {
            snprintf(warning.reason, sizeof warning.reason, "dropped record %zu: %.150s", records,
                     fault.reason);
            listener_notify(&listener, &warning);
        }
        valid += !error_failed(&fault);
        if (error_failed(&fault) || fact_score(fact) < min_score)
            drop(facts, fact);
    }
    if (valid > 0 || records == 0)
        return true;
    error_set(error, TOON_EINPUT, "no record is a fact");
    return error_hint(error, "a fact has a title, a summary and a relevance_score from 0 to 1");
}

/* The facts on offer are the set, and the store streams past it. A key's value is set once the
 * store is known to hold it. */
struct offers {
    struct key_set set;
    struct buffer identity;
};

static bool identify(struct buffer *identity, struct span title, struct span summary)
{
    identity->length = 0;
    return identity_append(identity, title) && identity_append(identity, summary);
}

static struct key *offer(struct offers *offers, const cJSON *fact)
{
    const size_t count = offers->set.count;
    if (!identify(&offers->identity, span_of(fact_get(fact, FACT_TITLE)->valuestring),
                  span_of(fact_get(fact, FACT_SUMMARY)->valuestring)))
        return NULL;
    struct key *const key =
        key_set_add(&offers->set, offers->identity.bytes, offers->identity.length);
    if (key && offers->set.count > count)
        key->value = false;
    return key;
}

static bool mark_stored(void *context, const struct entry *entry)
{
    struct offers *const offers = context;
    const struct buffer title = entry->text[ENTRY_TITLE], summary = entry->text[ENTRY_SUMMARY];
    if (!identify(&offers->identity, (struct span){ title.bytes, title.length },
                  (struct span){ summary.bytes, summary.length }))
        return false;
    struct key *const key =
        key_set_find(&offers->set, offers->identity.bytes, offers->identity.length);
    if (key)
        key->value = true;
    return true;
}

bool admit_only_new(cJSON *facts, FILE *entries, struct toon_error *error)
{
    struct offers offers = { .set.seed = hash_seed() };
    const struct entry_visitor visitor = { .visit = mark_stored, .context = &offers };
    bool going = true;
    for (const cJSON *fact = facts->child; fact && going; fact = fact->next)
        going = offer(&offers, fact) || error_memory(error);
    going = going && entries_scan(entries, &visitor, error);
    for (cJSON *fact = facts->child, *next; fact && going; fact = next) {
        next = fact->next;
        struct key *const key = offer(&offers, fact);
        if (!key)
            going = error_memory(error);
        else if (key->value)
            drop(facts, fact);
        else
            key->value = true;
    }
    key_set_free(&offers.set);
    buffer_free(&offers.identity);
    return going;
}

static bool set_member(cJSON *fact, const char *name, cJSON *value)
{
    cJSON_DeleteItemFromObjectCaseSensitive(fact, name);
    if (cJSON_AddItemToObjectCS(fact, name, value))
        return true;
    cJSON_Delete(value);
    return false;
}

static cJSON *create_uuid4(const uint8_t random[32])
{
    char text[] = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx";
    for (char *at = text; *at; at++)
        if (*at == 'x' || *at == 'y')
            *at = "0123456789abcdef"[*at == 'x' ? *random++ % 16 : 8 + *random++ % 4];
    return cJSON_CreateString(text);
}

bool admit_stamp(cJSON *facts, const struct tm *now, const char *origin, struct toon_error *error)
{
    char date[48];
    const size_t length = strftime(date, sizeof date - 1, "%Y-%m-%dT%H:%M:%S%z", now);
    memmove(date + length - 1, date + length - 2, 3);
    date[length - 2] = ':';

    for (cJSON *fact = facts->child; fact && !error_failed(error); fact = fact->next) {
        uint8_t random[32];
        if (getentropy(random, sizeof random) != 0)
            error_system(error, "get random bytes");
        else if (!set_member(fact, "id", create_uuid4(random)) ||
                 !set_member(fact, "found_date", cJSON_CreateString(date)) ||
                 !set_member(fact, "auto_extracted", cJSON_CreateTrue()) ||
                 (origin && !set_member(fact, "origin", cJSON_CreateString(origin))))
            error_memory(error);
    }
    return !error_failed(error);
}
