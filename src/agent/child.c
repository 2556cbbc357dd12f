#include "agent/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "base/descriptor.h"
#include "base/error.h"

enum { READ_END, WRITE_END };
enum { STATUS_NOT_RUNNABLE = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNALLED = 128 };

static const int passed_on[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM };

/* MCP clients follow SIGTERM with SIGKILL after two seconds, and that one cannot be passed on. */
static const struct itimerval grace = { .it_value = { 1, 750000 } };

/* Set while signals are blocked, for the handlers. */
static pid_t receiver;
static int waker = -1;
static bool is_server;
static volatile sig_atomic_t is_timed;

static void handle(int number, siginfo_t *sender, void *context)
{
    const int saved = errno;
    (void)context;
    if (number == SIGCHLD)
        descriptor_write(waker, "", 1);
    else if (number == SIGALRM && is_timed)
        kill(receiver, SIGKILL);
    else if ((number != SIGINT && number != SIGQUIT) || sender->si_pid != 0)
        kill(receiver, number); /* the terminal's keys have reached it already */
    if (number == SIGTERM && is_server && !is_timed) {
        is_timed = true;
        setitimer(ITIMER_REAL, &grace, NULL);
    }
    errno = saved;
}

/* What was ignored, as under nohup, stays so. */
static void set_handlers(bool catches)
{
    struct sigaction action = { .sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_RESTART }, old;
    action.sa_flags |= SA_NOCLDSTOP;
    if (!catches)
        action = (struct sigaction){ .sa_handler = SIG_DFL };
    for (size_t i = 0; i < COUNT_OF(passed_on); i++)
        if (sigaction(passed_on[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(passed_on[i], &action, NULL);
    sigaction(SIGCHLD, &action, NULL);
}

static sigset_t block_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

static bool open_pipe(int ends[2])
{
    return pipe(ends) == 0 && fcntl(ends[READ_END], F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(ends[WRITE_END], F_SETFD, FD_CLOEXEC) == 0;
}

static void close_open(int descriptor)
{
    if (descriptor >= 0)
        close(descriptor);
}

int child_become(char *const *command, struct toon_error *error)
{
    signal(SIGXFSZ, SIG_DFL); /* our commands ignore it for their own sake */
    execvp(*command, command);
    const int status = errno == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_RUNNABLE;
    error_system(error, "run the command");
    return status;
}

static bool take_streams(enum child_kind kind, int input, int output)
{
    return (kind != CHILD_SERVER || dup2(input, STDIN_FILENO) >= 0) &&
           (kind == CHILD_PLAIN || dup2(output, STDOUT_FILENO) >= 0) &&
           (kind != CHILD_CAPTURED || dup2(output, STDERR_FILENO) >= 0);
}

bool child_start(struct child *child, char *const *command, enum child_kind kind)
{
    int input[2] = { -1, -1 }, output[2] = { -1, -1 }, wakeup[2] = { -1, -1 };
    int failure[2] = { -1, -1 }; /* closed by a successful exec, and written to otherwise */
    sigset_t mask = block_signals();
    const bool piped = open_pipe(wakeup) && open_pipe(failure) &&
                       (kind == CHILD_PLAIN || open_pipe(output)) &&
                       (kind != CHILD_SERVER || open_pipe(input));
    const pid_t process = piped ? fork() : -1;
    if (process == 0) {
#ifdef __linux__
        prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
        sigprocmask(SIG_SETMASK, &mask, NULL);
        if (take_streams(kind, input[READ_END], output[WRITE_END]))
            child_become(command, &(struct toon_error){ .status = TOON_OK });
        descriptor_write(failure[WRITE_END], "", 1);
        _exit(STATUS_NOT_RUNNABLE);
    }
    close_open(input[READ_END]);
    close_open(output[WRITE_END]);
    close_open(failure[WRITE_END]);
    const bool started = process > 0 && descriptor_read(failure[READ_END], &(char){ 0 }, 1) == 0;
    close_open(failure[READ_END]);
    *child = (struct child){ process, input[WRITE_END], output[READ_END], wakeup[READ_END],
                             .ended = false };
    if (started) {
        receiver = process;
        waker = wakeup[WRITE_END];
        is_server = kind == CHILD_SERVER;
        set_handlers(true);
        signal(SIGXFSZ, SIG_IGN);
        sigdelset(&mask, SIGCHLD);
    } else if (process > 0) {
        waitpid(process, NULL, 0);
    }
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return started;
}

void child_check(struct child *child)
{
    /* No signal may be passed on once its number is free for another process. */
    const sigset_t mask = block_signals();
    descriptor_read(child->wakeup, &(char){ 0 }, 1);
    child->ended = waitpid(child->process, &child->status, WNOHANG) != 0;
    int waiting = 0;
    if (child->ended) {
        setitimer(ITIMER_REAL, &(struct itimerval){ .it_value.tv_sec = 0 }, NULL);
        set_handlers(false);
        if (child->output >= 0 && ioctl(child->output, FIONREAD, &waiting) == 0)
            child->unread = (size_t)waiting;
    }
    sigprocmask(SIG_SETMASK, &mask, NULL);
}

/* Returns whether `descriptor` can be read. */
static bool wait_for(struct child *child, int descriptor)
{
    struct pollfd watched[] = { { child->wakeup, POLLIN, 0 }, { descriptor, POLLIN, 0 } };
    if (poll(watched, COUNT_OF(watched), -1) > 0 && watched[0].revents)
        child_check(child);
    return watched[1].revents != 0;
}

void child_wait(struct child *child)
{
    while (!child->ended)
        wait_for(child, -1);
}

ptrdiff_t child_read(struct child *child, char *bytes, size_t size)
{
    while (!child->ended && !wait_for(child, child->output))
        ;
    if (!child->ended)
        return descriptor_read(child->output, bytes, size);
    size = size < child->unread ? size : child->unread;
    const ptrdiff_t count = size > 0 ? descriptor_read(child->output, bytes, size) : 0;
    child->unread -= count > 0 ? (size_t)count : 0;
    return count;
}

void child_end_alike(const struct child *child)
{
    if (!WIFSIGNALED(child->status))
        exit(WEXITSTATUS(child->status));
    const int number = WTERMSIG(child->status);
    /* A core of ours would overwrite the one that matters. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
    signal(number, SIG_DFL);
    raise(number);
    exit(STATUS_SIGNALLED + number);
}
