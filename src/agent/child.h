/* The one command that this process stands in for. It gets the signals that come here, and its end
 * becomes ours. */
#ifndef AGENT_CHILD_H
#define AGENT_CHILD_H

#include <sys/types.h>

#include "toon.h"

struct child {
    pid_t process;
    int input, output; /* our ends of its pipes, or -1 */
    int wakeup;        /* readable when it may have ended */
    bool ended;
    int status;    /* as from wait(2) */
    size_t unread; /* of what it wrote before it ended */
};

enum child_kind {
    CHILD_PLAIN,    /* shares our streams */
    CHILD_CAPTURED, /* its standard output and error come to one pipe */
    CHILD_SERVER,   /* has a pipe each way, and is killed if it outlasts SIGTERM */
};

/* False if it did not start. The process is then as it was. */
bool child_start(struct child *child, char *const *command, enum child_kind kind);

/* Call it when `wakeup` is readable. */
void child_check(struct child *child);
void child_wait(struct child *child);

/* As read(2) on `output`, which ends with the child, even if its own children keep the pipe. */
ptrdiff_t child_read(struct child *child, char *bytes, size_t size);

/* Exits with its status, or dies of its signal. */
_Noreturn void child_end_alike(const struct child *child);

/* Replaces this process with the command. Failing that, returns the status that a shell gives. */
int child_become(char *const *command, struct toon_error *error);

#endif
