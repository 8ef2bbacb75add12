/* Measures the finals (core/tune/finals.h) of `warpwatch tune`, while nothing is being built. */
#ifndef WW_SERVER_DRIVE_TUNE_CONFIRM_H
#define WW_SERVER_DRIVE_TUNE_CONFIRM_H

#include "core/tune/finals.h"
#include "server/drive/tune/tuner.h"

/* Chooses finalists that pass the check, and fills in their rounds. The caller frees `final`. */
int ww_tune_confirm(ww_tuner *tuner, ww_final *final, ww_err *err);

#endif
