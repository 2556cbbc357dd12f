#include "base/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

static bool may_retry(int descriptor, short event)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    return poll(&(struct pollfd){ descriptor, event, 0 }, 1, -1) >= 0 || errno == EINTR;
}

ptrdiff_t descriptor_read(int descriptor, char *bytes, size_t size)
{
    for (;;) {
        const ssize_t count = read(descriptor, bytes, size);
        if (count >= 0 || !may_retry(descriptor, POLLIN))
            return count;
    }
}

bool descriptor_write(int descriptor, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = write(descriptor, bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (!may_retry(descriptor, POLLOUT))
            return false;
    }
    return true;
}

bool descriptor_sync(int descriptor)
{
#ifdef F_FULLFSYNC
    /* On macOS fsync stops at the drive's cache. Some file systems there offer nothing more. */
    if (fcntl(descriptor, F_FULLFSYNC) == 0)
        return true;
#endif
    return fsync(descriptor) == 0 || errno == EINVAL;
}
