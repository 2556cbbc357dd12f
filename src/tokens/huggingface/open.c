/* From a path to a tokenizer, by way of the cache. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/source.h"
#include "base/utf8.h"
#include "tokens/huggingface/fields.h"
#include "tokens/huggingface/huggingface.h"
#include "tokens/huggingface/store.h"

enum { MOST_FILE_BYTES = 128 << 20 };

static void free_compiled(struct compiled *compiled, bool mapped)
{
    if (mapped)
        store_unload(compiled);
    else
        free(compiled);
}

/* Takes over the compiled form, even on failure. */
static struct hf_tokenizer *tokenizer_of(struct compiled *compiled, bool mapped,
                                         struct toon_error *error)
{
    struct hf_tokenizer *const file = compiled ? malloc(sizeof *file) : NULL;
    if (!file) {
        free_compiled(compiled, mapped);
        error_memory(error);
        return NULL;
    }
    *file = (struct hf_tokenizer){
        { &tokens_by_file, compiled_at(compiled, compiled->vocabulary), compiled->steps.rules },
        compiled,
        .mapped = mapped,
    };
    for (size_t i = 0; i < compiled->steps.pattern_count; i++) {
        if (!(file->patterns[i] =
                  pattern_open(compiled_at(compiled, compiled->patterns[i]), error))) {
            hf_close(file);
            return NULL;
        }
    }
    return file;
}

struct hf_tokenizer *hf_read(struct span json, struct toon_error *error)
{
    return tokenizer_of(compile_tokenizer(json, error), false, error);
}

static struct hf_tokenizer *open_descriptor(const char *path, int descriptor,
                                            struct toon_error *error)
{
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        error_system(error, "open it");
    else if (!S_ISREG(status.st_mode))
        error_set(error, TOON_EOPTION,
                  S_ISDIR(status.st_mode) ? "the folder has no tokenizer.json"
                                          : "not a regular file");
    else if (status.st_size > MOST_FILE_BYTES)
        error_set(error, TOON_EOPTION, "not a tokenizer.json of at most %d MiB",
                  MOST_FILE_BYTES >> 20);
    if (descriptor < 0 || error_failed(error))
        return NULL;
    struct compiled *const stored = store_load(path, &status);
    if (stored)
        return tokenizer_of(stored, true, error);

    struct buffer json = { 0 };
    struct hf_tokenizer *file = NULL;
    store_await(&status);
    if (source_read_all(descriptor_source(&descriptor), MOST_FILE_BYTES, &json, error))
        file = hf_read((struct span){ json.bytes, json.length }, error);
    buffer_free(&json);
    if (file)
        store_save(path, &status, file->compiled);
    return file;
}

struct hf_tokenizer *hf_open(const char *path, struct toon_error *error)
{
    enum { MOST_QUOTED = 80 };
    struct toon_error fault = { .status = TOON_OK };
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct hf_tokenizer *const file = open_descriptor(path, descriptor, &fault);
    if (descriptor >= 0)
        close(descriptor);
    const size_t length = strlen(path);
    const size_t skipped = length > MOST_QUOTED ? utf8_boundary(path, length - MOST_QUOTED) : 0;
    const bool is_missing = fault.system_error == ENOENT || fault.system_error == ENOTDIR;
    if (fault.status == TOON_ENOMEM)
        error_memory(error);
    else if (!file)
        error_set(error, fault.status == TOON_EIO && !is_missing ? TOON_EIO : TOON_EOPTION,
                  "tokenizer %s%s: %s", skipped ? "..." : "", path + skipped, fault.reason);
    if (error->status == TOON_EIO)
        error->system_error = fault.system_error;
    return file;
}

void hf_close(struct hf_tokenizer *file)
{
    if (!file)
        return;
    for (size_t i = 0; i < MOST_PATTERNS; i++)
        pattern_close(file->patterns[i]);
    free_compiled(file->compiled, file->mapped);
    free(file);
}
