/* Scores a class's new candidates by racing: they are measured state by state, and those that are
 * clearly slower are dropped early. */
#ifndef WW_BENCH_TUNE_RACE_H
#define WW_BENCH_TUNE_RACE_H

#include "bench/tune/classes.h"

typedef struct {
    ww_session *session;
    ww_tune_class *tuned;
    bool keeps_states; /* they fit in memory together */
    bool has_checks;   /* the benchmark gives a way to tell a wrong output */
} ww_race;

/* Checks and measures the present policy, on which every score rests. */
int ww_race_begin(ww_session *session, ww_tune_class *tuned, ww_race *race, ww_err *err);

/* Checks each candidate that has no score in every state that it reaches, and scores it or gives it
 * the status of its failure. After an interruption, some may still have neither. */
int ww_race_run(ww_race *race, ww_err *err);

#endif
