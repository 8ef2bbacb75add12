/* Blocks Ctrl-C and a scheduler's signals except while the harness waits for a worker, so that they
 * end the measuring but never interrupt the recording. */
#ifndef WW_BENCH_SWEEP_INTERRUPT_H
#define WW_BENCH_SWEEP_INTERRUPT_H

#include <signal.h>

/* Call it before any thread starts, since threads inherit what is blocked. */
void ww_interrupts_hold(void);
void ww_interrupts_restore(void);

/* The signals to block while waiting. */
const sigset_t *ww_interrupts_let_through(void);

/* The signal that has arrived, or 0. */
int ww_interrupted(void);

#endif
