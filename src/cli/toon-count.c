#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "cli/command.h"
#include "cli/comparison.h"
#include "cli/counting.h"
#include "cli/file_list.h"
#include "cli/print_json.h"
#include "cli/printing.h"
#include "cli/report.h"
#include "cli/tokenizer.h"

const char command_name[] = "toon-count";
const char command_usage[] =
    "usage: toon-count [OPTION]... [FILE]...\n"
    "Count the tokens in UTF-8 text. With no FILE, or -, read standard input.\n"
    "Counts are exact, but for Claude's, which are an unofficial reconstruction.\n";
const char command_examples[] = "Examples:\n"
                                "  toon-count --max 8000 prompt.txt context.toon\n"
                                "  toon-count -t Qwen/Qwen3-8B prompt.txt\n"
                                "  toon-count --compare --price 2.50 --calls 1000 orders.json\n";

struct settings {
    const char *tokenizer;
    uint64_t max;
    bool compare, json, recursive;
    struct price price;
    bool named; /* not just standard input */
    const char *output, *list;
};

static void set_price(const struct option_use *use)
{
    struct settings *const settings = use->target;
    if (!parse_decimal(use->option.value, 1e9, &settings->price.usd_a_million))
        usage_error("--price takes USD a million tokens, such as 2.50, not '%s'",
                    use->option.value);
    settings->price.given = true;
}

#define FIELD(name) OPTION_FIELD(struct settings, name)

static const struct option_row own_options[] = {
    { "recursive", 'r', NULL, "count the text files in each folder, but for hidden folders",
      FIELD(recursive) },
    { "files0-from", 0, "F", "count the files named in F, each name ended by a NUL", FIELD(list) },
    { "max", 0, "N", "exit 1 if the total is above N", FIELD(max), .highest = INT64_MAX },
    { "compare", 0, NULL, "for JSON or TOON data, show what each form of it costs",
      FIELD(compare) },
    { "price", 0, "USD", "add the cost, at USD a million tokens", .set = set_price },
    { "calls", 0, "N", "the cost of N calls (default 1)", FIELD(price.calls), .lowest = 1,
      .highest = INT64_MAX },
    { "json", 0, NULL, "write JSON, for programs", FIELD(json) },
    { 0 },
};

static struct settings read_options(int argc, char **argv)
{
    struct settings settings = { .max = UINT64_MAX };
    const struct option_group groups[] = {
        { tokenizer_options, &settings.tokenizer },
        { own_options, &settings },
        { output_options, &settings.output },
        { 0 },
    };
    parse_options(argc, argv, groups, OPTIONS_ANYWHERE);
    if (settings.price.calls && !settings.price.given)
        usage_error("--calls needs --price");
    if (settings.compare && settings.max != UINT64_MAX)
        usage_error("--max does not go with --compare");
    settings.price.calls += settings.price.calls == 0;
    if (settings.list && (optind < argc || settings.recursive))
        usage_error("--files0-from does not go with -r or a FILE");
    settings.named = optind < argc || settings.recursive || settings.list;
    return settings;
}

static void print_line(const struct settings *settings, struct file_count result, uint64_t total)
{
    printf("%*" PRIu64, snprintf(NULL, 0, "%" PRIu64, total), result.tokens);
    if (settings->price.given)
        printf(" %s USD", price_of(&settings->price, (int64_t)result.tokens).text);
    if (settings->named) {
        putchar(' ');
        print_escaped(stdout, result.path, strlen(result.path));
    }
    putchar('\n');
}

static void print_amounts(const struct settings *settings, uint64_t tokens)
{
    printf(",\"tokens\":%" PRIu64, tokens);
    if (settings->price.given)
        printf(",\"cost_usd\":%s", price_of(&settings->price, (int64_t)tokens).text);
}

static void print_json(const struct settings *settings, const struct file_count *counts,
                       size_t count, uint64_t total)
{
    fputs("{\"tokenizer\":", stdout);
    print_json_string(settings->tokenizer);
    print_amounts(settings, total);
    fputs(",\"files\":[", stdout);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ",{\"file\":" : "{\"file\":", stdout);
        print_json_string(counts[i].path);
        print_amounts(settings, counts[i].tokens);
        putchar('}');
    }
    puts("]}");
}

static enum exit_status worse(enum exit_status a, enum exit_status b)
{
    return a > b ? a : b;
}

static enum exit_status print_counts(const struct settings *settings, struct toon_counter *counter,
                                     struct file_count *counts, size_t count)
{
    const enum exit_status status = count_files(counter, counts, count);
    size_t counted = 0;
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        if (counts[i].counted) {
            total += counts[i].tokens;
            counts[counted++] = counts[i];
        }
    }
    if (counted == 0 && count > 0)
        return status;
    if (settings->json)
        print_json(settings, counts, counted, total);
    for (size_t i = 0; !settings->json && i < counted + (count != 1); i++)
        print_line(settings, i < counted ? counts[i] : (struct file_count){ "total", total, true },
                   total);
    if (total <= settings->max)
        return status;
    fflush(stdout);
    report_note("%" PRIu64 " tokens are more than the %" PRIu64 " allowed", total, settings->max);
    return worse(status, EXIT_REJECTED);
}

static enum exit_status compare_files(const struct settings *settings, struct toon_counter *counter,
                                      const struct file_count *counts, size_t count)
{
    const struct comparison comparison = { settings->tokenizer, counter, settings->price,
                                           settings->json, count > 1 };
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && !settings->json)
            putchar('\n');
        status = worse(status, compare_file(&comparison, counts[i].path));
    }
    return status;
}

static struct file_list list_files(const struct settings *settings, char **operands)
{
    struct file_list list = { .status = EXIT_DONE };
    void (*const add)(struct file_list *, const char *) =
        settings->recursive ? file_list_add_tree : file_list_add;
    if (settings->list)
        file_list_add_from(&list, settings->list);
    else if (!*operands)
        add(&list, settings->recursive ? "." : "-");
    for (; *operands; operands++)
        add(&list, *operands);
    if (list.binary > 0)
        report_note("left out %zu binary file%s", list.binary, list.binary == 1 ? "" : "s");
    return list;
}

int main(int argc, char **argv)
{
    struct settings settings = read_options(argc, argv);
    struct toon_counter *const counter = choose_counter(&settings.tokenizer);
    struct file_list files = list_files(&settings, argv + optind);
    const size_t count = files.count;
    printing_begin(settings.output);
    struct toon_error error = { .status = TOON_OK };
    struct file_count *const counts = calloc(count + 1, sizeof *counts);
    enum exit_status status;
    if (count == 0 && files.status != EXIT_DONE) {
        status = files.status;
    } else if (counts) {
        for (size_t i = 0; i < count; i++)
            counts[i].path = i == 0 ? files.paths.bytes : strchr(counts[i - 1].path, '\0') + 1;
        status = settings.compare ? compare_files(&settings, counter, counts, count)
                                  : print_counts(&settings, counter, counts, count);
    } else {
        error_memory(&error);
        status = report(NULL, &error);
    }
    status = worse(status, files.status);
    buffer_free(&files.paths);
    free(counts);
    toon_counter_free(counter);
    return (int)printing_end(status, EXIT_DONE);
}
