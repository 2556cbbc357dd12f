/* usage: measure RUNS INPUT COMMAND...
 * Prints the median seconds and the peak KiB of a command that reads INPUT and whose output is
 * discarded. A child's peak includes its parent's at the fork, so the parent is this small. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_RUNS = 1000 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int run(const char *input, char **command)
{
    const pid_t child = fork();
    if (child == 0) {
        if (dup2(open(input, O_RDONLY), STDIN_FILENO) >= 0 &&
            dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO) >= 0)
            execvp(command[0], command);
        perror(command[0]);
        _exit(127);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    const long runs = argc > 3 ? strtol(argv[1], NULL, 10) : 0;
    if (runs < 1 || runs > MOST_RUNS)
        return 2;
    double seconds[MOST_RUNS];
    for (long i = 0; i < runs; i++) {
        const double start = now();
        if (run(argv[2], argv + 3) != 0)
            return 1;
        seconds[i] = now() - start;
    }
    qsort(seconds, (size_t)runs, sizeof *seconds, by_value);
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("%.6f %ld\n", seconds[runs / 2], usage.ru_maxrss);
    return 0;
}
