/* Reading and writing file descriptors, even those that a parent process left non-blocking. */
#ifndef BASE_DESCRIPTOR_H
#define BASE_DESCRIPTOR_H

#include <stdbool.h>
#include <stddef.h>

/* Returns as read(2) does. */
ptrdiff_t descriptor_read(int descriptor, char *bytes, size_t size);

/* Goes on after short writes. False with errno set. */
bool descriptor_write(int descriptor, const char *bytes, size_t size);

/* Waits until what was written is on the disk. False with errno set. */
bool descriptor_sync(int descriptor);

#endif
