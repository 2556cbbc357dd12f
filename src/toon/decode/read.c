#include "toon/decode/read.h"

#include "base/handler.h"
#include "base/place.h"
#include "toon/decode/decoder.h"

bool decoder_forgive(struct decoder *decoder)
{
    struct toon_error *const error = decoder->input.error;
    if (!decoder->validating || error->status != TOON_EINPUT || decoder->input.ruined)
        return false;
    if (!decoder->muted)
        listener_notify(&decoder->options.listener, error);
    decoder->muted = false;
    if (!error_failed(&decoder->first_error))
        decoder->first_error = *error;
    error->status = TOON_OK;
    return true;
}

static bool is_about_input(const struct toon_error *error)
{
    return error->status == TOON_EINPUT || error->status == TOON_ELIMIT;
}

static bool run(struct decoder *decoder, struct toon_source source,
                const struct toon_decode_options *options, struct toon_error *error)
{
    struct input *const input = &decoder->input;
    if (options)
        decoder->options = *options;
    if (decoder->options.indent == 0)
        decoder->options.indent = 2;
    if (decoder->options.indent > TOON_MAX_INDENT)
        return error_set(error, TOON_EOPTION, "the indent must be at most %d", TOON_MAX_INDENT);
    key_memory_open(&decoder->keys);
    decoder->columns.seed = decoder->keys.seed;
    if (input_open(input, source, error)) {
        input_add_bookmark(input, &decoder->blank, input->at);
        decoder->blank.saved = true;
        if (!decode_document(decoder) && is_about_input(error) && error->line == 0)
            place_describe(input, input->at, error);
    }
    input_close(input);
    key_memory_close(&decoder->keys);
    columns_free(&decoder->columns);
    buffer_free(&decoder->scratch);
    return !error_failed(error);
}

bool decode_events(struct toon_source source, struct consumer consumer,
                   const struct toon_decode_options *options, struct toon_error *error)
{
    struct decoder decoder = { .consumer = consumer };
    return run(&decoder, source, options, error);
}

bool decode_events_as_spelled(struct toon_source source, struct consumer consumer,
                              const struct toon_decode_options *options, struct toon_error *error)
{
    struct decoder decoder = { .consumer = consumer, .numbers_as_spelled = true };
    return run(&decoder, source, options, error);
}

enum toon_status toon_read(struct toon_source toon, struct toon_handler handler,
                           const struct toon_decode_options *options, struct toon_error *error)
{
    struct toon_error spare;
    error = error_begin(error, &spare);
    struct relay relay;
    decode_events(toon, relay_open(&relay, handler, error), options, error);
    relay_close(&relay);
    return error->status;
}

enum toon_status toon_validate(struct toon_source toon, const struct toon_decode_options *options,
                               struct toon_error *error)
{
    struct toon_error spare;
    error = error_begin(error, &spare);
    struct decoder decoder = { .consumer = consumer_of_nothing(), .validating = true };
    if (!run(&decoder, toon, options, error) && !is_about_input(error))
        return error->status;
    if (error_failed(error))
        listener_notify(&decoder.options.listener, error);
    if (error_failed(&decoder.first_error))
        *error = decoder.first_error;
    return error->status;
}
