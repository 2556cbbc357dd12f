#include "pack/budget.h"

#include <inttypes.h>

#include "base/error.h"

struct probe {
    size_t count;
    uint64_t tokens;
};

/* Records cost about the same, so the answer lies near the line between the two probes. Each
 * probe that misses on the same side doubles the overshoot, up to half of what is left, which
 * keeps skewed records to a logarithmic number of probes. */
static size_t next_count(struct probe fits, struct probe over, uint64_t max_tokens, int streak)
{
    const size_t gap = over.count - fits.count;
    const double share = (double)(max_tokens - fits.tokens) / (double)(over.tokens - fits.tokens);
    double step = streak < 0 ? (double)gap * (1 - share) : (double)gap * share;
    step = step < 1 ? 1 : step;
    for (int misses = streak < 0 ? -streak : streak; misses > 1 && step < (double)gap / 2; misses--)
        step *= 2;
    const size_t most = streak < -2 || streak > 2 ? gap / 2 : gap - 1;
    const size_t distance = step < (double)most ? (size_t)step : most;
    return streak < 0 ? over.count - distance : fits.count + distance;
}

bool budget_fit(const struct budget *budget, struct fit *fit, struct toon_error *error)
{
    struct probe fits = { 0 }, over = { 0 }, probe = { .count = budget->records };
    struct buffer text = { 0 };
    *fit = (struct fit){ 0 };
    for (int streak = 0;; probe.count = next_count(fits, over, budget->max_tokens, streak)) {
        text.length = 0;
        if (!budget->render(budget->context, probe.count, &text, error) ||
            toon_count_buffer(budget->counter, text.length ? text.bytes : "", text.length,
                              &probe.tokens, error) != TOON_OK)
            break;
        if (probe.tokens <= budget->max_tokens) {
            const struct buffer spare = fit->text;
            *fit = (struct fit){ probe.count, probe.tokens, text };
            text = spare;
            fits = probe;
            streak = streak > 0 ? streak + 1 : 1;
        } else {
            over = probe;
            streak = streak < 0 ? streak - 1 : -1;
        }
        if (over.count <= fits.count + 1)
            break;
    }
    buffer_free(&text);
    if (error_failed(error) || fits.count > 0 || over.tokens == 0)
        return !error_failed(error);
    return error_set(error, TOON_EINPUT, "nothing fits in %" PRIu64 " tokens: %s takes %" PRIu64,
                     budget->max_tokens, over.count ? "one record" : "the output", over.tokens);
}
