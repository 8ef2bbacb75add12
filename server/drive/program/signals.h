/* The signals that would end this process while a user's program runs. They are held back, so that
 * what was measured can be saved and temporary files removed first. */
#ifndef WW_SERVER_DRIVE_PROGRAM_SIGNALS_H
#define WW_SERVER_DRIVE_PROGRAM_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* Pairs of these calls nest. The last release lets a signal that has arrived take effect, and then
 * does not return. */
void ww_signals_hold(void);
void ww_signals_release(void);

/* Whether such a signal is waiting. */
bool ww_was_interrupted(void);

/* Returns when a child has ended, such a signal has arrived, or a second has passed. */
void ww_signals_wait(void);

/* The mask that was in force before, which children should get. */
const sigset_t *ww_signals_usual_mask(void);

#endif
