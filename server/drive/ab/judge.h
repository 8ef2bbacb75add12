/* The report on two builds, in the shape of that of `compare`. */
#ifndef WW_SERVER_DRIVE_AB_JUDGE_H
#define WW_SERVER_DRIVE_AB_JUDGE_H

#include "server/drive/ab/rounds.h"
#include "server/judge/reports/report.h"

typedef struct {
    ww_compare_options compare;
    json_t *known; /* unless NULL, the only question is whether the new build has this change */
} ww_ab_question;

/* Its list "undecided" has the series that more rounds might settle. */
json_t *ww_ab_judge(const ww_ab_rounds *rounds, const ww_ab_question *question, ww_err *err);

#endif
