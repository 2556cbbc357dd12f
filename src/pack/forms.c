/* Choosing a form. A large document's candidates are estimated, and only those that come close to
 * the best are counted. */
#include "pack/forms.h"

#include "base/fence.h"
#include "base/handler.h"
#include "base/hash.h"
#include "pack/layout/layout.h"
#include "pack/unpack/unpack.h"
#include "tokens/meter.h"
#include "tree/io.h"

enum {
    HOPELESS_BYTES_A_TOKEN = 128, /* no token is longer */
    /* Unpacking never makes this many times what the data holds on its way there. */
    UNPACKING_HEADROOM = 32,
};

#define LARGEST_UNESTIMATED BUFFER_SIZE(512 << 10, 64 << 10)

struct candidate {
    struct rendering rendering;
    bool open; /* may still be chosen */
    uint64_t bytes, tokens, hash;
};

/* In the order of their chances, which is also the reverse of how ties are settled. */
struct candidate_forms {
    struct tree *tree;
    const struct form_options *options;
    uint64_t size;
    struct count_cache *cache;
    struct candidate candidates[FORM_COUNT];
    size_t count;
};

/* Writing a candidate to count it, which stops once it has lost. */
struct trial {
    struct candidate *candidate;
    struct estimator estimator;
    struct meter meter;
    uint64_t most_tokens, most_bytes;
    bool exact, lost;
};

static bool take_for_trial(void *context, const char *bytes, size_t size)
{
    struct trial *const trial = context;
    trial->candidate->bytes += size;
    trial->lost = trial->candidate->bytes > trial->most_bytes;
    if (!trial->exact) {
        estimator_add(&trial->estimator, bytes, size);
        trial->candidate->hash = hash_text(trial->candidate->hash, bytes, size);
    } else if (!trial->lost && !meter_add(&trial->meter, bytes, size)) {
        return error_memory(trial->estimator.error);
    }
    trial->lost |= trial->estimator.tokens + trial->meter.tokens > trial->most_tokens;
    return !trial->lost;
}

static bool unpacks(const struct candidate_forms *forms, const struct candidate *candidate)
{
    if (!(forms->options->forms & 1 << FORM_PACKED) || candidate->rendering.form <= FORM_JSON ||
        forms->size <= unpack_limit(candidate->bytes) / UNPACKING_HEADROOM)
        return true;
    struct toon_error error = { .status = TOON_OK };
    struct buffer text = { 0 };
    struct tree tree;
    struct node root;
    tree_open(&tree, &error);
    if (form_write(&candidate->rendering, buffer_sink(&text), &error))
        unpack_read(&tree, toon_memory_source(&(struct toon_memory){ text.bytes, text.length, 0 }),
                    &(struct unpack_options){ 0 }, &root);
    tree_close(&tree);
    buffer_free(&text);
    return !error_failed(&error) ||
           (error.status != TOON_ELIMIT && error_memory(forms->tree->error));
}

/* Returns whether the candidate was counted to its end. */
static bool run_trial(const struct candidate_forms *forms, struct trial *trial)
{
    struct candidate *const candidate = trial->candidate;
    struct toon_error error = { .status = TOON_OK };
    trial->estimator = (struct estimator){ forms->cache, &error, 0, 0 };
    trial->meter = (struct meter){ .counter = forms->options->counter };
    candidate->bytes = 0;
    candidate->hash = forms->tree->interned.seed;
    form_write(&candidate->rendering, (struct toon_sink){ take_for_trial, trial }, &error);
    if (!meter_finish(&trial->meter) || error.status == TOON_ENOMEM)
        error_memory(forms->tree->error);
    candidate->tokens = trial->estimator.tokens + trial->meter.tokens;
    candidate->open = candidate->open && !error_failed(&error) && unpacks(forms, candidate);
    return !error_failed(&error);
}

static uint64_t with_margin(uint64_t tokens, double margin)
{
    return tokens == UINT64_MAX ? tokens : tokens + (uint64_t)((double)tokens * margin);
}

static void keep_finalists(struct candidate_forms *forms)
{
    struct candidate *const end = forms->candidates + forms->count;
    uint64_t least = UINT64_MAX;
    double margin = 0;
    for (struct candidate *candidate = forms->candidates; candidate < end; candidate++) {
        struct trial trial = { candidate, .most_tokens = with_margin(least, margin),
                               .most_bytes = least < UINT64_MAX ? least * HOPELESS_BYTES_A_TOKEN
                                                                : UINT64_MAX };
        if (candidate->open && run_trial(forms, &trial) && candidate->open &&
            candidate->tokens < least) {
            least = candidate->tokens;
            margin = estimator_margin(&trial.estimator);
        }
    }
    for (struct candidate *candidate = forms->candidates; candidate < end; candidate++) {
        candidate->open &= candidate->tokens <= with_margin(least, margin);
        for (const struct candidate *later = candidate + 1; later < end; later++)
            candidate->open &= !later->open || later->hash != candidate->hash;
    }
}

static size_t count_rivals(const struct candidate_forms *forms)
{
    size_t rivals = 0;
    for (size_t i = 0; i < forms->count; i++)
        rivals += forms->candidates[i].open;
    return rivals;
}

static bool count_finalists(struct candidate_forms *forms, struct form_choice *choice)
{
    const struct form_options *const options = forms->options;
    const bool counts = options->counts_chosen || options->counts_losers || count_rivals(forms) > 1;
    uint64_t least = UINT64_MAX;
    for (struct candidate *candidate = forms->candidates;
         candidate < forms->candidates + forms->count; candidate++) {
        const bool measured = options->measured & 1U << candidate->rendering.form;
        const bool bounded = !measured && least < UINT64_MAX;
        struct trial trial = { candidate, .exact = true,
                               .most_tokens =
                                   bounded && !options->counts_losers ? least : UINT64_MAX,
                               .most_bytes =
                                   bounded ? least * HOPELESS_BYTES_A_TOKEN : UINT64_MAX };
        struct form_cost *const cost = &choice->costs[candidate->rendering.form];
        if ((measured || (counts && candidate->open)) && run_trial(forms, &trial))
            *cost = (struct form_cost){ candidate->bytes, candidate->tokens };
        if (candidate->open && candidate->tokens <= least) {
            least = candidate->tokens;
            choice->chosen = candidate->rendering;
        }
    }
    return least < UINT64_MAX;
}

static bool has_marked_key(const struct node *node)
{
    NODE_EACH (item, node)
        if ((node->type == TOON_OBJECT && marker_is_present(name_text(item->name))) ||
            (node_is_container(item) && has_marked_key(item)))
            return true;
    return false;
}

static size_t fence_for_text(struct span text, size_t width)
{
    for (const char *at; (at = span_find(text, '`'));) {
        const char *end = at;
        while (end < span_end(text) && *end == '`')
            end++;
        width = (size_t)(end - at) < width ? width : (size_t)(end - at) + 1;
        text = span_between(end, span_end(text));
    }
    return width;
}

static size_t fence_for(const struct node *node, size_t width)
{
    NODE_EACH (item, node)
        width = fence_for(
            item, node->type == TOON_OBJECT ? fence_for_text(name_text(item->name), width) : width);
    return node->type == TOON_STRING ? fence_for_text(node_text(node), width) : width;
}

static struct node packed(const struct candidate_forms *forms, const struct node *data)
{
    struct packer packer;
    struct node root = *data;
    if (packer_open(&packer, forms->tree, forms->cache, forms->options->left_out)) {
        packer.keeps_columns = forms->options->keeps_columns;
        root =
            packer_unkeyed(&packer, layout_value(&packer, data, (struct place){ .level = 0 }).node);
    }
    packer_close(&packer);
    return root;
}

static void gather_candidates(struct candidate_forms *forms, const struct node *data)
{
    const struct form_options *const options = forms->options;
    const size_t fence =
        options->fence ? fence_for(data, fence_for_text(options->comment, SHORTEST_FENCE)) : 0;
    unsigned rivals = options->forms;
    /* Packed TOON picks a delimiter for each table, so only small data can gain by one for all. */
    if (rivals & 1 << FORM_PACKED && forms->size > LARGEST_UNESTIMATED && !options->counts_losers)
        rivals &= ~(1U << FORM_TOON_TAB | 1U << FORM_TOON_PIPE);
    if (rivals & 1 << FORM_PACKED && has_marked_key(data))
        rivals &= ~(unsigned)FORMS_TOON;
    for (enum form form = FORM_COUNT; form-- > 0;)
        if ((rivals | options->measured) & 1U << form)
            forms->candidates[forms->count++] = (struct candidate){
                .rendering = { form, form == FORM_PACKED ? packed(forms, data) : *data, fence,
                               options->comment, options->normalises },
                .open = rivals & 1U << form,
            };
}

bool form_choose(struct tree *tree, const struct node *data, const struct form_options *options,
                 struct form_choice *choice)
{
    *choice = (struct form_choice){ .chosen = { .form = FORM_JSON, .root = *data } };
    if (!tree_walk(data, consumer_of_nothing(), tree->error))
        return false;
    struct count_cache cache = { meter_count, options->counter, .seed = tree->interned.seed };
    struct candidate_forms forms = { tree, options, node_size(data, UINT64_MAX), &cache,
                                     .count = 0 };
    gather_candidates(&forms, data);
    if (tree_failed(tree))
        return false;
    if (forms.size > LARGEST_UNESTIMATED && count_rivals(&forms) > 1 && !options->counts_losers)
        keep_finalists(&forms);
    if (count_finalists(&forms, choice) || tree_failed(tree))
        return !tree_failed(tree);
    return error_set(
        tree->error, TOON_ELIMIT,
        "as TOON, this data would be past the limits of unpacking; --format auto writes JSON");
}
