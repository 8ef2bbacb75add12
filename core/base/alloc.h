/* Allocation for bookkeeping, whose size the limits on input bound. These functions abort when
 * memory runs out. Memory whose size a user chooses, such as a benchmark's buffers, comes from
 * checked calls instead. */
#ifndef WW_CORE_BASE_ALLOC_H
#define WW_CORE_BASE_ALLOC_H

#include <stddef.h>

#define WW_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define WW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WW_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Zeroed, and never NULL, even for a count of 0. */
void *ww_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *ww_realloc(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

/* NULL for NULL. */
char *ww_strdup(const char *text);
char *ww_strndup(const char *text, size_t length) __attribute__((returns_nonnull));

/* Grows the array by one element after `count`, and zeroes that. */
void *ww_grow(void *elements, size_t count, size_t size) __attribute__((returns_nonnull));

/* Appends a zeroed element to a `struct { T *at; size_t count; }` and returns its address. The list
 * must have been built by WW_PUSH alone, since its capacity is implied by its count. */
#define WW_PUSH(list)                                                                              \
    ((list)->at = ww_grow((list)->at, (list)->count, sizeof *(list)->at),                          \
     &(list)->at[(list)->count++])

#endif
