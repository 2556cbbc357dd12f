/* Any text is unpacked or refused. What it gives packs to a form that unpacks to the same values,
 * and a budget is kept. The first byte chooses the options. The second repeats the records, or
 * has the rest seed a generator of records that call for every transform. */
#include "pack/pack.h"

#include "../unit/packing.h"
#include "../unit/records.h"
#include "base/hash.h"

enum { GENERATED = 128, UNPACK_LIMIT = 1 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void ignore(void *context, const struct toon_error *finding)
{
    (void)context, (void)finding;
}

/* Runs of each element, since the markers for long tables need many rows. Nothing is shared, as
 * editing changes values in place. */
static struct node stretched(struct tree *tree, const struct node *data, unsigned copies)
{
    struct node array = node_of(TOON_ARRAY);
    if (data->type != TOON_ARRAY)
        return tree_copy(tree, data);
    NODE_EACH (element, data)
        for (unsigned i = 0; i <= copies; i++)
            tree_append(tree, &array, tree_copy(tree, element));
    return array;
}

static void check_budget(struct tree *tree, struct node data, struct toon_counter *counter,
                         uint8_t flags, uint8_t more)
{
    static const struct field fields[] = { { "a", "a" }, { "x", "b.0" } };
    static const struct field drops[] = { { "", "*u*" }, { "", "b.*" } };
    static const struct cut cuts[] = { { "*", 9 }, { "a", 3 } };
    const struct pack_options options = {
        .path = more & 16 ? "a[].b" : NULL,
        .by = flags & 32 ? "a" : NULL,
        .fields = { fields, flags & 8 ? 2 : 0, false },
        .drops = { drops, more & 32 ? 2 : 0, true },
        .cuts = cuts,
        .cut_count = (flags >> 4 & 1) + (flags >> 2 & 1U),
        .drops_empty = more & 64,
        .rounds = flags & 1,
        .decimals = flags & 3,
        .rag = flags & 64,
        .form = { .counter = counter, .forms = flags & 128 ? 1 << FORM_TEXT : 0 },
        .max_tokens = 60,
        .notes = { ignore, NULL },
        .why = { flags & 2 ? ignore : NULL, NULL },
    };
    struct form_choice choice;
    struct buffer text = { 0 };
    if (pack(tree, &(struct section){ .data = data }, 1, &options, &choice) &&
        (!form_write(&choice.chosen, buffer_sink(&text), tree->error) ||
         tokens_of(counter, &text) > options.max_tokens))
        abort();
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static struct toon_counter *counter;
    if (size < 2)
        return 0;
    if (!counter)
        counter = toon_counter_new(TOON_O200K_BASE, NULL);
    struct toon_error error = { .status = TOON_OK };
    struct span input = { (const char *)bytes + 2, size - 2 };
    struct buffer text = { 0 };
    if (bytes[1] >= GENERATED) {
        text = generate_records(hash_text(1, input.text, input.length));
        input = (struct span){ text.bytes, text.length };
    }
    struct tree tree;
    struct node data;
    tree_open(&tree, &error);
    if (unpack_text(&tree, input, UNPACK_LIMIT, &data)) {
        data = stretched(&tree, &data, bytes[1] < GENERATED ? bytes[1] % 16 : 0);
        const struct form_options options = { .counter = counter,
                                              .forms = bytes[0] & 1 ? FORMS_AUTO : 1 << FORM_PACKED,
                                              .fence = bytes[0] & 2 };
        if (!survives(&tree, &data, options, &text))
            abort();
        check_budget(&tree, data, counter, bytes[0], bytes[1]);
    }
    tree_close(&tree);
    buffer_free(&text);
    return 0;
}
