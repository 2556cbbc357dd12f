/* Hints that gcc and clang both take. */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define PRINTF_LIKE(pattern, first) __attribute__((format(printf, pattern, first)))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Test builds shrink every buffer, so that small inputs reach the code for large ones. */
#ifdef TOON_SMALL_BUFFERS
#define BUFFER_SIZE(normal, small) ((size_t)(small))
#else
#define BUFFER_SIZE(normal, small) ((size_t)(normal))
#endif

#endif
