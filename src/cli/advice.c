#include "cli/advice.h"

#include "cli/report.h"
#include "pack/unpack/unpack.h"
#include "reply/reply.h"
#include "tree/io.h"

enum { RECORDED_BYTES = 128 << 10, TRIAL_ALLOWANCE = 64 << 20 };

/* Keeps the start of what is read. Looking at every key would slow decoding down. */
struct recorder {
    struct toon_source source;
    size_t length;
    bool ended;
    char start[RECORDED_BYTES];
};

static ptrdiff_t read_and_record(void *context, char *bytes, size_t size)
{
    struct recorder *const recorder = context;
    const ptrdiff_t count = recorder->source.read(recorder->source.context, bytes, size);
    const size_t room = RECORDED_BYTES - recorder->length;
    const size_t kept = count <= 0 ? 0 : (size_t)count < room ? (size_t)count : room;
    memcpy(recorder->start + recorder->length, bytes, kept);
    recorder->length += kept;
    recorder->ended = count == 0;
    return count;
}

/* An option is named only after it was tried: --reply must lose nothing, and --no-strict, which
 * never says what it loses, must agree with it. */
static const char *option_that_reads(struct span text, struct toon_decode_options decoding)
{
    struct toon_memory first = { text.text, text.length, 0 }, second = first;
    struct toon_error error = { .status = TOON_OK };
    struct reply_report report = { 0 };
    struct tree tree;
    struct node mended, forgiven;
    const char *option = NULL;
    decoding.listener = (struct toon_listener){ 0 };
    tree_open(&tree, &error);
    if (reply_read(&tree, toon_memory_source(&first),
                   &(struct reply_options){ .decoding = decoding }, &mended, &report) &&
        report.counts[NOTE_REREAD] == 0 &&
        (!decoding.name || node_member(&mended, span_of(decoding.name)))) {
        decoding.lenient = true;
        const bool agrees = tree_read_toon(&tree, toon_memory_source(&second), &decoding,
                                           &(uint64_t){ TRIAL_ALLOWANCE }, &forgiven) &&
                            nodes_equal(&mended, &forgiven);
        option = agrees ? "--no-strict" : "--reply";
    }
    report_free(&report);
    tree_close(&tree);
    return option;
}

/* Whether the line before this one is a hyphen alone. */
static bool follows_lone_hyphen(struct span text, uint64_t line)
{
    for (const char *end; line > 1 && (end = span_find(text, '\n')); line--) {
        if (line == 2)
            return span_is(span_trim(span_between(text.text, end)), "-");
        text = span_between(end + 1, span_end(text));
    }
    return false;
}

void decode_plain(struct filter *filter, const struct toon_decode_options *options)
{
    static struct recorder recorder;
    struct toon_error *const error = &filter->error;
    recorder.source = filter->input.source;
    toon_decode((struct toon_source){ read_and_record, NULL, &recorder }, filter->output.sink,
                options, error);
    const struct span text = { recorder.start, recorder.length };
    if (!error_failed(error) && unpack_is_needed(text, options))
        report_note("this looks like packed TOON; --unpack restores the data");
    if (follows_lone_hyphen(text, error->line))
        error_hint(error, "an older dialect left the hyphen alone; now the first field follows it");
    if (error->status != TOON_EINPUT || !recorder.ended || recorder.length == RECORDED_BYTES ||
        options->spec3)
        return;
    const char *const option = option_that_reads(text, *options);
    const size_t used = strlen(error->hint);
    if (option)
        snprintf(error->hint + used, sizeof error->hint - used, "%s%s reads this input",
                 used ? "; " : "", option);
}
