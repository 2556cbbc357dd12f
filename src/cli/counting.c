/* Small files are shared out whole. Any other input is read by one thread at a time, which takes
 * the text up to a place where it can be cut, and counts that while the next one reads. */
#define _GNU_SOURCE /* for sched_getaffinity */
#include "cli/counting.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/error.h"
#include "cli/input_file.h"
#include "cli/report.h"
#include "tokens/counter.h"

/* Each thread has to learn the words for itself, so less text than this is not worth another. */
#define BYTES_A_THREAD BUFFER_SIZE(1 << 20, 64)
#define LARGE_FILE (4 * BYTES_A_THREAD)

/* Beyond this, reading cannot keep up. */
enum { MOST_THREADS = 32 };

struct worker {
    struct thread_pool *pool;
    struct toon_counter *counter;
    pthread_t thread;
};

/* The first worker is the main thread, which alone starts the others. */
struct thread_pool {
    struct worker workers[MOST_THREADS];
    size_t size, running;
    void *(*work)(void *worker);
    void *job;
};

struct file_job {
    struct file_count *counts;
    size_t count;
    atomic_size_t next;
    atomic_uint_least64_t bytes;
};

struct text_job {
    pthread_mutex_t lock; /* over all the rest */
    struct input input;
    bool begun, finished;
    uint64_t tokens;
};

static size_t count_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    const long cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : MOST_THREADS;
#else
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return cores < 1 ? 1 : cores > MOST_THREADS ? MOST_THREADS : (size_t)cores;
}

/* Starts the threads that this much text is worth. One that cannot start costs only time. */
static void recruit(const struct worker *caller, uint64_t bytes)
{
    struct thread_pool *const pool = caller->pool;
    while (caller == pool->workers && pool->running < pool->size &&
           pool->running <= bytes / BYTES_A_THREAD) {
        struct worker *const worker = pool->workers + pool->running;
        worker->pool = pool;
        if ((worker->counter || (worker->counter = counter_copy(caller->counter))) &&
            pthread_create(&worker->thread, NULL, pool->work, worker) == 0)
            pool->running++;
        else
            pool->size = pool->running;
    }
}

static void run_team(struct thread_pool *pool, void *(*work)(void *), void *job)
{
    pool->work = work;
    pool->job = job;
    pool->running = 1;
    work(pool->workers);
    while (pool->running > 1)
        pthread_join(pool->workers[--pool->running].thread, NULL);
    pool->job = NULL;
}

/* A file that fails is left uncounted, to fail again when its turn comes to be reported. */
static void *count_small_files(void *context)
{
    const struct worker *const worker = context;
    struct file_job *const job = worker->pool->job;
    for (size_t i; (i = job->next++) < job->count;) {
        struct file_count *const result = job->counts + i;
        struct toon_error error = { .status = TOON_OK };
        struct input_file file;
        struct stat status;
        if (strcmp(result->path, "-") == 0 || stat(result->path, &status) != 0 ||
            !S_ISREG(status.st_mode) || status.st_size >= (off_t)LARGE_FILE ||
            !input_file_open(&file, result->path, &error))
            continue;
        recruit(worker, atomic_fetch_add(&job->bytes, (uint64_t)status.st_size));
        toon_count(worker->counter, file.source, &result->tokens, &error);
        result->counted = input_file_finish(&file, &error);
    }
    return NULL;
}

/* Reads on, and copies a part for the caller to count. It counts in place, and copies nothing,
 * while `alone`, at the end, and where the text has no cut. */
static void take_part(struct text_job *job, struct meter *meter, bool alone, struct buffer *part)
{
    struct input *const input = &job->input;
    job->finished = !input_refill(input) || (input->drained && !input->malformed);
    part->length = 0;
    meter->begun = job->begun;
    if (error_failed(input->error))
        return;
    const char *const cut = alone || job->finished
                                ? input->at
                                : counter_last_cut(meter->counter, input->at, input->end);
    if (cut == input->at)
        meter_add_part(meter, &input->at, input->end, job->finished ? PART_ENDS_TEXT : PART_GOES_ON,
                       input->error);
    else if (buffer_append(part, input->at, (size_t)(cut - input->at)) ||
             error_memory(input->error))
        input->at = cut;
    job->begun = meter->begun || part->length > 0;
}

static void *count_parts(void *context)
{
    const struct worker *const worker = context;
    struct thread_pool *const pool = worker->pool;
    struct text_job *const job = pool->job;
    struct meter meter = { .counter = worker->counter };
    struct toon_error error = { .status = TOON_OK };
    struct buffer part = { 0 };
    pthread_mutex_lock(&job->lock);
    while (!job->finished && !error_failed(job->input.error)) {
        recruit(worker, input_offset(&job->input));
        take_part(job, &meter, worker == pool->workers && pool->running == 1, &part);
        pthread_mutex_unlock(&job->lock);
        if (part.length > 0)
            meter_add_part(&meter, &(const char *){ part.bytes }, part.bytes + part.length,
                           PART_AT_CUT, &error);
        pthread_mutex_lock(&job->lock);
        if (error_failed(&error) && !error_failed(job->input.error))
            *job->input.error = error;
    }
    job->tokens += meter.tokens;
    pthread_mutex_unlock(&job->lock);
    buffer_free(&part);
    return NULL;
}

static enum exit_status count_in_parts(struct thread_pool *pool, struct file_count *result)
{
    struct toon_error error = { .status = TOON_OK };
    struct text_job job = { .lock = PTHREAD_MUTEX_INITIALIZER };
    struct input_file file;
    if (input_file_open(&file, result->path, &error)) {
        if (input_open(&job.input, file.source, &error))
            run_team(pool, count_parts, &job);
        input_close(&job.input);
        result->counted = input_file_finish(&file, &error);
    }
    result->tokens = job.tokens;
    return result->counted ? EXIT_DONE : report(file.name, &error);
}

enum exit_status count_files(struct toon_counter *counter, struct file_count *counts, size_t count)
{
    struct thread_pool pool = { .workers = { { .pool = &pool, .counter = counter } },
                                .size = count_cores() };
    if (count > 1)
        run_team(&pool, count_small_files, &(struct file_job){ .counts = counts, .count = count });
    enum exit_status worst = EXIT_DONE;
    for (struct file_count *result = counts; result < counts + count; result++) {
        const enum exit_status status = result->counted ? EXIT_DONE : count_in_parts(&pool, result);
        worst = status > worst ? status : worst;
    }
    for (size_t i = 1; i < MOST_THREADS; i++)
        toon_counter_free(pool.workers[i].counter);
    return worst;
}
