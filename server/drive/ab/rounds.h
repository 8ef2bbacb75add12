/* The runs of two builds, round by round, in a database in memory. */
#ifndef WW_SERVER_DRIVE_AB_ROUNDS_H
#define WW_SERVER_DRIVE_AB_ROUNDS_H

#include "core/db/db.h"

enum {
    WW_AB_OLD,
    WW_AB_NEW,
    WW_AB_SIDES,
};

/* One side's command in one round. */
typedef struct {
    int side;
    int round; /* from 0 */
} ww_ab_trial;

typedef struct {
    ww_db *db;
    int count; /* of the rounds that both sides have had */
    struct {
        ww_ab_trial *at; /* of the run with the id i + 1 */
        size_t count;
    } trials;
    ww_ids runs[WW_AB_SIDES];
    ww_commit commits[WW_AB_SIDES];
    ww_strings cards; /* those of the first trial, in words */
    bool sharded;
} ww_ab_rounds;

/* The side that goes first or second in a round: old new, new old, old new and so on, so that a
 * steady drift reaches both alike. */
static inline int ww_ab_side_at(int round, int place)
{
    return (round + place) % WW_AB_SIDES;
}

/* Adds to the zeroed `rounds` what one command measured, and rewrites those runs. Refuses runs from
 * other cards than the first. */
int ww_ab_rounds_add(ww_ab_rounds *rounds, ww_ab_trial trial, ww_runs *runs, ww_err *err);
void ww_ab_rounds_free(ww_ab_rounds *rounds);

#endif
