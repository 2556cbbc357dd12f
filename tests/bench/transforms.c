/* Prints the tokens of a JSON file as toon-pack writes it, and then without each transform that it
 * can do without: a line of NAME, a tab and TOKENS for each. */
#include <inttypes.h>

#include "pack/forms.h"
#include "pack/transform.h"
#include "tree/io.h"

static bool print_tokens(struct tree *tree, const struct node *data, struct form_options options)
{
    struct form_choice choice;
    return form_choose(tree, data, &options, &choice) &&
           printf("%s\t%" PRIu64 "\n", options.left_out ? options.left_out->name : "",
                  choice.costs[choice.chosen.form].tokens) > 0;
}

/* These keep tables exact, or make them possible at all. */
static bool is_needed(const struct transform *transform)
{
    return transform == &transform_literal || transform == &transform_order ||
           transform == &transform_others || transform == &transform_json ||
           transform == &transform_empty;
}

int main(int argc, char **argv)
{
    static struct toon_error error;
    static struct tree tree;
    struct node data;
    FILE *const file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    struct form_options options = { toon_counter_new(TOON_O200K_BASE, &error), FORMS_AUTO,
                                    .counts_chosen = true };
    tree_open(&tree, &error);
    bool done =
        file && options.counter &&
        tree_read_json(&tree, toon_file_source(file), false, (struct toon_listener){ 0 }, &data) &&
        print_tokens(&tree, &data, options);
    for (size_t i = 0; done && (options.left_out = transform_at(i)); i++)
        done = is_needed(options.left_out) || print_tokens(&tree, &data, options);
    return !done;
}
