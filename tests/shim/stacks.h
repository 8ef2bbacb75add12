/* Switching between a thread's own stack and others, without the system call that swapcontext makes
 * each time. */
#ifndef WW_TESTS_SHIM_STACKS_H
#define WW_TESTS_SHIM_STACKS_H

#include <stdbool.h>
#include <stddef.h>

typedef void *shim_jump[5];

/* Set the first three members, and leave the rest zero. */
typedef struct {
    void (*function)(void); /* NULL once it has returned */
    char *memory;
    size_t bytes;

    bool is_started;
    shim_jump suspended;
} shim_stack;

/* From the thread's own stack: runs the function until it yields or returns. */
void shim_resume(shim_stack *stack);
void shim_yield(void);

#endif
