/* It uses the compiler's own jumps, and is built without AddressSanitizer, which would add a system
 * call to each. */
#include "tests/shim/stacks.h"

#include <stdlib.h>
#include <ucontext.h>

static _Thread_local shim_stack *running;
static _Thread_local shim_jump to_own_stack;

/* It may not be in the function that it returns to. */
__attribute__((noinline)) static _Noreturn void jump(shim_jump place)
{
    __builtin_longjmp(place, 1);
}

static void run(void)
{
    running->function();
    running->function = NULL;
    jump(to_own_stack);
}

static _Noreturn void start(shim_stack *stack)
{
    static _Thread_local ucontext_t context;

    stack->is_started = true;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stack->memory, .ss_size = stack->bytes};
    makecontext(&context, run, 0);
    setcontext(&context);
    abort();
}

void shim_resume(shim_stack *stack)
{
    running = stack;
    if (__builtin_setjmp(to_own_stack))
        return;
    if (stack->is_started)
        jump(stack->suspended);
    start(stack);
}

void shim_yield(void)
{
    if (!__builtin_setjmp(running->suspended))
        jump(to_own_stack);
}
