/* From the text of a tokenizer.json to its compiled form. */
#include <inttypes.h>
#include <stdlib.h>

#include "json/walk.h"
#include "tokens/huggingface/added.h"
#include "tokens/huggingface/model.h"
#include "tokens/huggingface/steps.h"
#include "tokens/vocabulary_build.h"
#include "tree/io.h"

/* Gemma's has half as many. Each takes a node in the tree, however short its text. */
enum { MOST_VALUES = 4 << 20 };

static bool count_value(void *context, const struct key *key, struct event event)
{
    (void)key;
    size_t *const values = context;
    *values += !event_closes(event);
    return *values <= MOST_VALUES;
}

static bool read_json(struct tree *tree, struct span text, struct node *root)
{
    struct toon_error *const error = tree->error;
    const struct toon_listener nobody = { 0 };
    struct toon_memory memory = { text.text, text.length, 0 };
    const struct toon_source json = toon_memory_source(&memory);
    size_t values = 0;
    json_walk(json, (struct consumer){ count_value, &values }, nobody, error);
    if (values > MOST_VALUES)
        return unsupported(error, "a file of more than %d values", MOST_VALUES);
    memory.offset = 0;
    if (!error_failed(error) && tree_read_json(tree, json, 0, nobody, root))
        return true;
    if (error->status == TOON_EINPUT || error->status == TOON_ELIMIT) {
        const struct toon_error fault = *error;
        error->status = TOON_OK;
        error_set(error, TOON_EOPTION, "cut off or malformed: line %" PRIu64 ": %s", fault.line,
                  fault.reason);
    }
    return false;
}

/* The post_processor adds a message's frame, and the decoder makes text: neither changes a count.
 */
static bool check_root(struct members_of root)
{
    static const char *const limits[] = { "truncation", "padding" };
    if (!node_is(field(root, "model"), TOON_OBJECT))
        return error_set(root.error, TOON_EOPTION, "not a tokenizer.json: it has no model");
    if (!model_check((struct members_of){ field(root, "model"), "the model", root.error }))
        return false;
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (field(root, limits[i]))
            return error_set(root.error, TOON_EOPTION, "%s is not supported: set it to null",
                             limits[i]);
    if (field(root, "version") && !span_is(field_text(root, "version"), "1.0"))
        return unsupported(root.error, "a version other than 1.0");
    return fields_only(root, "version truncation padding added_tokens normalizer pre_tokenizer "
                             "post_processor decoder model");
}

/* `block` starts with room for the head. */
static struct compiled *join(const struct compiled *head, const struct buffer *block,
                             const struct model *model)
{
    const size_t start = block->length + -block->length % _Alignof(struct vocabulary);
    const size_t size = start + vocabulary_size(model->tokens, model->count);
    struct compiled *const compiled = aligned_alloc(_Alignof(struct compiled), size);
    if (!compiled) {
        error_memory(model->tree->error);
        return NULL;
    }
    memcpy(memset(compiled, 0, size), block->bytes, block->length);
    memcpy(compiled, head, sizeof *head);
    compiled->size = size;
    compiled->vocabulary = (uint32_t)start;
    if (model_compile(model, (void *)((char *)compiled + start), compiled->pairs))
        return compiled;
    free(compiled);
    return NULL;
}

static struct compiled *compile_root(struct tree *tree, struct members_of root)
{
    struct compiled *const head = aligned_alloc(_Alignof(struct compiled), sizeof *head);
    struct compiled *compiled = NULL;
    struct buffer block = { 0 };
    if (head && buffer_append(&block, memset(head, 0, sizeof *head), sizeof *head)) {
        struct model model = { .tree = tree, .steps = &head->steps };
        if (steps_read(root, head, &block) && added_read(root, tree, head, &block) &&
            model_read(&model,
                       (struct members_of){ field(root, "model"), "the model", root.error }))
            compiled = join(head, &block, &model);
    } else {
        error_memory(root.error);
    }
    buffer_free(&block);
    free(head);
    return compiled;
}

struct compiled *compile_tokenizer(struct span json, struct toon_error *error)
{
    struct tree tree;
    struct node root;
    const struct members_of fields = { &root, "the file", error };
    tree_open(&tree, error);
    struct compiled *const compiled =
        read_json(&tree, json, &root) && check_root(fields) ? compile_root(&tree, fields) : NULL;
    tree_close(&tree);
    return compiled;
}
