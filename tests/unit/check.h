/* The unit programs report in TAP through these two calls. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned checks_made, checks_failed;

/* Returns `ok`, so that a caller can add detail to a failure. */
__attribute__((format(printf, 2, 3))) static inline bool check(bool ok, const char *name_format,
                                                               ...)
{
    checks_made++;
    checks_failed += !ok;
    fputs(ok ? "ok - " : "not ok - ", stdout);
    va_list arguments;
    va_start(arguments, name_format);
    vprintf(name_format, arguments);
    va_end(arguments);
    putchar('\n');
    fflush(stdout); /* a crash must not take the last results with it */
    return ok;
}

/* Prints the plan and returns the exit status. A program that checked nothing has failed. */
static inline int check_finish(void)
{
    printf("1..%u\n", checks_made);
    return checks_made > 0 && checks_failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
