/* libtoon: exact, streaming conversion between JSON and TOON. libtoon(3) is the manual.
 *
 * The library never prints, never exits and has no mutable globals. Wherever a function takes
 * options, NULL or a zeroed struct means the defaults. Wherever it takes an error, NULL means
 * that the returned status is enough. */
#ifndef TOON_H
#define TOON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TOON_VERSION "2.0.0"
#define TOON_SPEC_VERSION "4.4"

#define TOON_MAX_DEPTH 1000                /* bounds the stack */
#define TOON_MAX_TOKEN ((size_t)256 << 20) /* bytes in one string, key or number, as written */
#define TOON_MAX_INDENT 64

enum toon_status {
    TOON_OK,
    TOON_EINPUT,   /* the input is not what the format allows */
    TOON_ELIMIT,   /* the input passes one of the limits above */
    TOON_EOPTION,  /* an option has a value it cannot take */
    TOON_EIO,      /* a source, a sink or the temporary file failed */
    TOON_ENOMEM,   /* an allocation failed */
    TOON_ESTOPPED, /* an event handler returned false */
};

/* Owns no memory. The reason, the hint and the excerpt may quote the input, so escape control
 * characters before they reach a terminal. */
struct toon_error {
    enum toon_status status;
    int system_error;      /* errno, for TOON_EIO */
    uint64_t line, column; /* from 1, the column in characters; 0 when there is no place */
    char reason[200];
    char hint[200];    /* empty when there is none */
    char excerpt[128]; /* the line around the place; not terminated, and may hold U+0000 */
    uint8_t excerpt_length;
    uint8_t caret; /* bytes of the excerpt that come before the place */
};

/* Hears of warnings, whose status is TOON_OK, and of the errors that toon_validate finds. */
struct toon_listener {
    void (*notice)(void *context, const struct toon_error *finding);
    void *context;
};

struct toon_source {
    /* Returns the number of bytes read, 0 at the end, or -1 with errno set. */
    ptrdiff_t (*read)(void *context, char *bytes, size_t size);
    /* Moves the position, backward when distance is negative. NULL for a pipe. */
    bool (*seek)(void *context, int64_t distance);
    void *context;
};

struct toon_sink {
    /* Takes all the bytes, or returns false with errno set. */
    bool (*write)(void *context, const char *bytes, size_t size);
    void *context;
};

/* The caller still flushes and closes the file. */
struct toon_source toon_file_source(FILE *file);
struct toon_sink toon_file_sink(FILE *file);

/* It must outlive its source, which reads from `offset` and moves it. */
struct toon_memory {
    const char *bytes;
    size_t length, offset;
};

struct toon_source toon_memory_source(struct toon_memory *memory);

struct toon_encode_options {
    char delimiter;   /* ',' (the default), '\t' or '|' */
    uint8_t indent;   /* spaces a level; 2 by default */
    bool slurp;       /* the JSON values form an array even if there is one, or none */
    bool spec3;       /* write what both 3.0 and 4.x decoders read alike */
    bool lenient;     /* a repeated key keeps its first place and its last value, and is no error */
    const char *name; /* put the value under this key */
    struct toon_listener listener;
};

enum toon_json_layout {
    TOON_JSON_PRETTY,  /* indented by 2 */
    TOON_JSON_COMPACT, /* on one line */
    TOON_JSON_LINES,   /* each element of a root array on a line, each line terminated */
    TOON_JSON_ASCII,   /* on one line, with \u escapes for all that is not ASCII */
};

struct toon_decode_options {
    uint8_t indent;      /* spaces a level in the input; 2 by default */
    bool lenient;        /* the specification's strict=false */
    bool spec3;          /* lines that start with # are data */
    bool expand_paths;   /* unquoted dotted keys become nested objects */
    bool refuse_foreign; /* refuse JSON and UTF-16 even where they happen to be valid TOON */
    const char *name;    /* only this field of the root */
    enum toon_json_layout layout;
    struct toon_listener listener;
};

/* Stream to stream. No final newline is added. After a failure the sink may hold a part. */
enum toon_status toon_encode(struct toon_source json, struct toon_sink toon,
                             const struct toon_encode_options *options, struct toon_error *error);
enum toon_status toon_decode(struct toon_source toon, struct toon_sink json,
                             const struct toon_decode_options *options, struct toon_error *error);

/* Reads on past errors, and tells the listener of each. *error is the first. */
enum toon_status toon_validate(struct toon_source toon, const struct toon_decode_options *options,
                               struct toon_error *error);

/* Buffer to buffer. Returns terminated text for the caller to free(), or NULL on failure.
 * result_length may be NULL. */
char *toon_encode_buffer(const char *json, size_t length, size_t *result_length,
                         const struct toon_encode_options *options, struct toon_error *error);
char *toon_decode_buffer(const char *toon, size_t length, size_t *result_length,
                         const struct toon_decode_options *options, struct toon_error *error);

enum toon_event_type {
    TOON_NULL,
    TOON_FALSE,
    TOON_TRUE,
    TOON_NUMBER,
    TOON_STRING,
    TOON_OBJECT,
    TOON_ARRAY,
    TOON_OBJECT_END,
    TOON_ARRAY_END,
};

/* Its text is not terminated, and lasts until the handler returns. */
struct toon_event {
    enum toon_event_type type;
    const char *key; /* NULL unless the event starts a member of an object */
    size_t key_length;
    const char *text; /* a string unescaped, or a number in canonical form */
    size_t length;
};

struct toon_handler {
    bool (*handle)(void *context, const struct toon_event *event); /* false stops the reading */
    void *context;
};

/* Stream to events. Keys arrive as they are written: repeated ones too where the format allows
 * them, and dotted ones unexpanded. Each JSON value of a sequence arrives as a root. */
enum toon_status toon_read(struct toon_source toon, struct toon_handler handler,
                           const struct toon_decode_options *options, struct toon_error *error);
enum toon_status toon_read_json(struct toon_source json, struct toon_handler handler,
                                struct toon_error *error);

#ifdef __cplusplus
}
#endif

#endif
