/* Prints the tokens of a JSON file as toon-pack writes it, and then without each device that it can
 * do without: a line of NAME, a tab and TOKENS for each. */
#include <inttypes.h>

#include "pack/device.h"
#include "pack/forms.h"
#include "tree/tape_io.h"

static bool print_tokens(struct tape *tape, const struct node *data, struct form_options options)
{
    struct form_choice choice;
    return form_choose(tape, data, &options, &choice) &&
           printf("%s\t%" PRIu64 "\n", options.left_out ? options.left_out->name : "",
                  choice.costs[choice.chosen.form].tokens) > 0;
}

/* These keep tables exact, or make them possible at all. */
static bool is_needed(const struct device *device)
{
    return device == &device_literal || device == &device_order || device == &device_others ||
           device == &device_json || device == &device_empty;
}

int main(int argc, char **argv)
{
    static struct toon_error error;
    static struct tape tape;
    struct node data;
    FILE *const file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    struct form_options options = { toon_counter_new(TOON_O200K_BASE, &error), FORMS_AUTO,
                                    .counts_chosen = true };
    tape_open(&tape, &error);
    bool done =
        file && options.counter &&
        tape_read_json(&tape, toon_file_source(file), false, (struct toon_listener){ 0 }, &data) &&
        print_tokens(&tape, &data, options);
    for (size_t i = 0; done && (options.left_out = device_at(i)); i++)
        done = is_needed(options.left_out) || print_tokens(&tape, &data, options);
    return !done;
}
