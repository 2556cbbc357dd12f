#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "api/packing.h"
#include "cli/command.h"
#include "cli/input_file.h"
#include "cli/output_file.h"
#include "cli/tokenizer.h"
#include "tree/io.h"

const char command_name[] = "toon-pack";
const char command_usage[] =
    "usage: toon-pack [OPTION]... [[NAME=]FILE]...\n"
    "Write JSON in the fewest tokens, for a prompt; toon-decode --unpack restores it.\n"
    "Several inputs become named sections. With no FILE, or -, read standard input.\n";
const char command_examples[] =
    "Examples:\n"
    "  toon-pack --fields id,level,user=actor.name --max-tokens 2000 events.jsonl\n"
    "  toon-pack --rag --max-tokens 4000 kb_contexts=kb.json web_results=web.json\n";

struct job {
    struct pack_settings settings;
    const char *output;
    struct section *sections;
    struct input {
        const char *path;
        char *stem;
        struct input_file file;
    } * inputs;
    size_t count;
    const char *error_file; /* the file that an error is about, or NULL */
    struct tree tree;
    struct toon_error error;
};

static bool toon_is_switched_off(void)
{
    const char *const value = getenv("USE_TOON_FORMAT");
    return value && (strcasecmp(value, "false") == 0 || strcmp(value, "0") == 0);
}

static void read_options(struct job *job, int argc, char **argv)
{
    const char *tokenizer = NULL;
    const struct option_group groups[] = {
        { packing_options, &job->settings },
        { tokenizer_options, &tokenizer },
        { output_options, &job->output },
        { 0 },
    };
    parse_options(argc, argv, groups, OPTIONS_ANYWHERE);
    job->settings.tokenizer = choose_tokenizer(tokenizer);
    pack_check_options(&job->settings, &job->error);
    exit_if_misused(&job->error);
    struct pack_options *const options = &job->settings.options;
    if (options->rag && !options->form.forms && toon_is_switched_off())
        options->form.forms = 1 << FORM_TEXT;
}

/* A file that exists is never taken for NAME=FILE. */
static void read_operand(struct section *section, struct input *input, char *operand)
{
    char *const equals = operand + strcspn(operand, "=/");
    input->path = operand;
    if (*equals != '=' || equals == operand || access(operand, F_OK) == 0)
        return;
    *equals = '\0';
    section->name = operand;
    input->path = equals + 1;
}

static char *stem_of(const char *path)
{
    const char *const slash = strrchr(path, '/');
    const char *const base = strcmp(path, "-") == 0 ? "stdin" : slash ? slash + 1 : path;
    const char *const dot = strrchr(base, '.');
    return strndup(base, dot && dot > base ? (size_t)(dot - base) : strlen(base));
}

static bool name_sections(struct job *job, char **operands)
{
    size_t pipes = 0;
    for (size_t i = 0; i < job->count; i++) {
        struct section *const section = &job->sections[i];
        struct input *const input = &job->inputs[i];
        input->path = "-";
        if (operands[i])
            read_operand(section, input, operands[i]);
        if (strcmp(input->path, "-") == 0 && ++pipes > 1)
            usage_error("standard input can be read only once");
        if (job->settings.name && (section->name || job->count > 1))
            usage_error("--name is for one input that has no NAME=");
        if (job->settings.name)
            section->name = job->settings.name;
        if (section->name || job->count == 1 || job->settings.options.rag)
            continue;
        if (!(input->stem = stem_of(input->path)))
            return error_memory(&job->error);
        section->name = input->stem;
    }
    for (size_t i = 0; i < job->count; i++)
        if (job->sections[i].name)
            option_utf8(job->sections[i].name, &job->error);
    exit_if_misused(&job->error);
    return true;
}

static bool read_inputs(struct job *job)
{
    for (size_t i = 0; i < job->count; i++) {
        struct input_file *const file = &job->inputs[i].file;
        const char *const path = job->inputs[i].path;
        const bool opened = input_file_open(file, path, &job->error);
        job->error_file = file->name;
        if (!opened)
            return false;
        tree_read_json(&job->tree, file->source,
                       job->settings.reading | (names_json_lines(path) ? TREE_SLURP : 0),
                       report_listener(&file->name), &job->sections[i].data);
        input_file_check_unchanged(file, &job->error);
        input_file_close(file);
        if (error_failed(&job->error))
            return false;
    }
    job->error_file = job->count == 1 ? job->error_file : NULL;
    return true;
}

static void run(struct job *job)
{
    struct rendering rendering;
    struct output_file output;
    if (!pack_sections(&job->tree, job->sections, job->count, &job->settings,
                       report_note_listener(), &rendering))
        return;
    if (output_file_open(&output, job->output, &job->error))
        form_write(&rendering, output.sink, &job->error);
    job->error_file = output.name;
    output_file_close(&output, &job->error);
}

int main(int argc, char **argv)
{
    static struct job job; /* never freed, which would only delay the exit */
    tree_open(&job.tree, &job.error);
    job.settings.tree = &job.tree;
    read_options(&job, argc, argv);
    job.count = optind < argc ? (size_t)(argc - optind) : 1;
    job.sections = calloc(job.count, sizeof *job.sections);
    job.inputs = calloc(job.count, sizeof *job.inputs);
    if (!job.sections || !job.inputs) {
        error_memory(&job.error);
        return (int)report(NULL, &job.error);
    }
    if (name_sections(&job, argv + optind) && read_inputs(&job))
        run(&job);
    if (!error_failed(&job.error))
        return EXIT_DONE;
    for (size_t i = 0; i < job.count && job.inputs[i].file.name; i++)
        input_file_put_back(&job.inputs[i].file);
    return (int)report(job.error_file, &job.error);
}
