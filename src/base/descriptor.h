/* Writing to a file descriptor. */
#ifndef BASE_DESCRIPTOR_H
#define BASE_DESCRIPTOR_H

#include <stdbool.h>
#include <stddef.h>

/* Goes on after short and interrupted writes. False with errno set. */
bool descriptor_write(int descriptor, const char *bytes, size_t size);

#endif
