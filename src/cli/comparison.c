#include "cli/comparison.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/utf16.h"
#include "cli/input_file.h"
#include "cli/print_json.h"
#include "cli/report.h"
#include "pack/forms.h"
#include "pack/unpack/unpack.h"

enum { BAR_WIDTH = 24 };

static const char *const form_keys[] = {
    [FORM_PRETTY_JSON] = "json-pretty", [FORM_JSON] = "json",           [FORM_TOON] = "toon",
    [FORM_TOON_TAB] = "toon-tab",       [FORM_TOON_PIPE] = "toon-pipe", [FORM_PACKED] = "packed",
};

static int64_t saving(const struct form_choice *choice, enum form form)
{
    return (int64_t)choice->costs[FORM_JSON].tokens - (int64_t)choice->costs[form].tokens;
}

static double change(const struct form_choice *choice, enum form form)
{
    return 100.0 * (double)-saving(choice, form) / (double)choice->costs[FORM_JSON].tokens;
}

static void print_json(const struct comparison *comparison, const char *path,
                       const struct form_choice *choice)
{
    fputs("{\"file\":", stdout);
    print_json_string(path);
    fputs(",\"tokenizer\":", stdout);
    print_json_string(comparison->tokenizer);
    printf(",\"baseline\":\"json\",\"cheapest\":\"%s\",\"forms\":[",
           form_keys[choice->chosen.form]);
    for (enum form form = 0; form <= FORM_PACKED; form++) {
        const struct form_cost cost = choice->costs[form];
        printf("%s{\"form\":\"%s\",\"bytes\":%" PRIu64 ",\"tokens\":%" PRIu64
               ",\"change_percent\":%.1f",
               form ? "," : "", form_keys[form], cost.bytes, cost.tokens, change(choice, form));
        if (comparison->price.given)
            printf(",\"cost_usd\":%s,\"saving_usd\":%s",
                   price_of(&comparison->price, (int64_t)cost.tokens).text,
                   price_of(&comparison->price, saving(choice, form)).text);
        putchar('}');
    }
    puts("]}");
}

static void print_bar(const struct form_choice *choice, enum form form)
{
    uint64_t most = 1;
    for (enum form other = 0; other <= FORM_PACKED; other++)
        most = choice->costs[other].tokens > most ? choice->costs[other].tokens : most;
    const bool coloured = wants_colour(stdout) && saving(choice, form) != 0;
    printf("  %s", !coloured ? "" : saving(choice, form) > 0 ? "\033[32m" : "\033[31m");
    for (uint64_t cell = 0; cell * most < choice->costs[form].tokens * BAR_WIDTH; cell++)
        putchar('#');
    fputs(coloured ? "\033[0m" : "", stdout);
}

static void print_verdict(const struct form_choice *choice)
{
    if (saving(choice, FORM_TOON) < 0)
        printf("Plain TOON loses here: it costs %.1f%% more than compact JSON.\n",
               change(choice, FORM_TOON));
    if (saving(choice, choice->chosen.form) > 0)
        printf("Cheapest: %s, which saves %.1f%% of compact JSON's tokens.\n",
               form_name(choice->chosen.form), -change(choice, choice->chosen.form));
    else
        puts("Cheapest: compact JSON.");
}

static void print_table(const struct comparison *comparison, const struct form_choice *choice)
{
    const struct price *const price = &comparison->price;
    printf("%-12s %10s %9s %8s", "form", "bytes", "tokens", "change");
    if (price->given)
        printf(" %12s %12s", "cost USD", "saving USD");
    putchar('\n');
    for (enum form form = 0; form <= FORM_PACKED; form++) {
        const struct form_cost cost = choice->costs[form];
        printf("%-12s %10" PRIu64 " %9" PRIu64, form_name(form), cost.bytes, cost.tokens);
        if (form == FORM_JSON)
            printf(" %8s", "baseline");
        else
            printf(" %+7.1f%%", change(choice, form));
        if (price->given)
            printf(" %12s %12s", price_of(price, (int64_t)cost.tokens).text,
                   price_of(price, saving(choice, form)).text);
        if (isatty(STDOUT_FILENO))
            print_bar(choice, form);
        putchar('\n');
    }
    print_verdict(choice);
}

static bool read_data(struct tree *tree, struct input_file *file, const char *path,
                      struct node *data)
{
    const struct unpack_options options = {
        .decoding = { .refuse_foreign = true, .listener = report_listener(&file->name) },
        .input = names_json_lines(path) ? UNPACK_JSON_LINES : UNPACK_NOT_EMPTY,
    };
    struct toon_source source = file->source;
    struct utf16_source utf16;
    const bool read =
        utf16_open(&utf16, &source, tree->error) && unpack_read(tree, source, &options, data);
    utf16_close(&utf16);
    return read;
}

enum exit_status compare_file(const struct comparison *comparison, const char *path)
{
    struct toon_error error = { .status = TOON_OK };
    struct input_file file;
    if (!input_file_open(&file, path, &error))
        return report(file.name, &error);
    const struct form_options options = { .counter = comparison->counter,
                                          .forms = FORMS_AUTO,
                                          .normalises = true,
                                          .counts_losers = true,
                                          .measured = FORMS_AUTO | 1 << FORM_PRETTY_JSON };
    struct form_choice choice;
    struct tree tree;
    struct node data;
    tree_open(&tree, &error);
    const bool compared =
        read_data(&tree, &file, path, &data) && form_choose(&tree, &data, &options, &choice);
    tree_close(&tree);
    if (!input_file_finish(&file, &error) || !compared)
        return report(file.name, &error);
    if (comparison->json) {
        print_json(comparison, path, &choice);
        return EXIT_DONE;
    }
    if (comparison->headed) {
        print_escaped(stdout, path, strlen(path));
        puts(":");
    }
    print_table(comparison, &choice);
    return EXIT_DONE;
}
