/* The report of `warpwatch tune`, as docs/tuning.md describes it. */
#ifndef WW_SERVER_DRIVE_TUNE_REPORT_H
#define WW_SERVER_DRIVE_TUNE_REPORT_H

#include "core/tune/finals.h"
#include "server/drive/tune/tuner.h"

/* Judges the finals. */
json_t *ww_tune_report(const ww_tuner *tuner, ww_final *final, double search_s, bool exhausted);

#endif
