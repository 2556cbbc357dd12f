/* JSON to TOON: the options, and the two passes. */
#include "base/source.h"
#include "json/diagnosis.h"
#include "toon/encode/encoder.h"

static bool open_writer(struct toon_writer *writer, struct toon_sink sink,
                        const struct toon_encode_options *options, struct toon_error *error)
{
    *writer =
        (struct toon_writer){ .delimiter = (char)(options->delimiter ? options->delimiter : ','),
                              .indent = options->indent ? options->indent : 2,
                              .spec3 = options->spec3,
                              .line_is_open = true };
    if (!strchr(",\t|", writer->delimiter))
        error_set(error, TOON_EOPTION, "the delimiter must be a comma, a tab or a pipe");
    if (writer->indent > TOON_MAX_INDENT)
        error_set(error, TOON_EOPTION, "the indent must be at most %d", TOON_MAX_INDENT);
    if (options->name &&
        scan_valid_utf8(options->name, strlen(options->name)) < strlen(options->name))
        error_set(error, TOON_EOPTION, "the name is not valid UTF-8");
    return output_open(&writer->output, sink, error) && !error_failed(error);
}

static void write_surveyed(struct encoder *encoder, const struct note *sequence, bool as_array,
                           const char *name)
{
    struct toon_error *const error = encoder->reader.input.error;
    struct key_set names = { 0 };
    const struct key *const key = name ? key_set_add(&names, name, strlen(name)) : NULL;
    if (name && !key)
        error_memory(error);
    else if (input_reread(&encoder->reader.input, sequence->start) &&
             encode_document(encoder, sequence, as_array, key) &&
             input_offset(&encoder->reader.input) != sequence->end)
        encoder_input_changed(encoder);
    key_set_free(&names);

    /* The survey accepted the syntax, so it can only be wrong now if the input is another. */
    if (error->status == TOON_EINPUT && !encoder->writer.spec3) {
        error->status = TOON_OK;
        encoder_input_changed(encoder);
    }
}

static void convert(struct encoder *encoder, const struct toon_encode_options *options)
{
    struct toon_error *const error = encoder->reader.input.error;
    struct note sequence;
    encoder->reader.rules.unique_keys = !options->lenient;
    if (!survey_sequence(&encoder->whole, &sequence))
        return;
    encoder->reader.rules.unique_keys = false; /* a row finds its columns by repeating them */
    const bool as_array = options->slurp || sequence.count > 1;
    if (!as_array && sequence.count == 0)
        json_refuse_empty(error);
    else if (encoder->whole.deepest + as_array + (options->name != NULL) > TOON_MAX_DEPTH)
        error_depth(error);
    else
        write_surveyed(encoder, &sequence, as_array, options->name);
}

enum toon_status toon_encode(struct toon_source json, struct toon_sink toon,
                             const struct toon_encode_options *options, struct toon_error *error)
{
    static const struct toon_encode_options defaults;
    struct toon_error spare;
    error = error_begin(error, &spare);
    options = options ? options : &defaults;

    struct encoder encoder;
    if (open_writer(&encoder.writer, toon, options, error)) {
        const bool opened = json_open(&encoder.reader, json, true, options->listener, error);
        survey_open(&encoder.whole, &encoder.reader, true, options->spec3);
        survey_open(&encoder.part, &encoder.reader, false, options->spec3);
        encoder.part_start = encoder.part_end = 0;
        encoder.columns = (struct columns){ .seed = encoder.reader.keys.seed };
        encoder.replay = (struct replay){ 0 };
        encoder.passing_text = (struct buffer){ 0 };
        if (opened)
            convert(&encoder, options);
        buffer_free(&encoder.passing_text);
        replay_free(&encoder.replay);
        columns_free(&encoder.columns);
        survey_close(&encoder.part);
        survey_close(&encoder.whole);
        json_close(&encoder.reader);
    }
    output_close(&encoder.writer.output);
    return error->status;
}

char *toon_encode_buffer(const char *json, size_t length, size_t *result_length,
                         const struct toon_encode_options *options, struct toon_error *error)
{
    struct toon_error spare;
    struct toon_memory memory = { json, length, 0 };
    struct buffer toon = { 0 };
    error = error ? error : &spare;
    toon_encode(toon_memory_source(&memory), buffer_sink(&toon), options, error);
    return buffer_release(&toon, result_length, error);
}
