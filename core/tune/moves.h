/* The steps that a search takes from one policy to another. */
#ifndef WW_CORE_TUNE_MOVES_H
#define WW_CORE_TUNE_MOVES_H

#include <warpwatch/policy.h>

#include "core/base/random.h"

/* Each returns a value in the field's range, which may be the one it was given. */

/* Another value, usually within a factor of two and rarely beyond four. */
int ww_nearby_value(const ww_policy_field *field, int value, ww_random *random);

/* A round number near `factor` times the value, since the good values of most fields are round. */
int ww_scaled_value(const ww_policy_field *field, int value, double factor, ww_random *random);

/* Any value, each as likely as the next. */
int ww_any_value(const ww_policy_field *field, ww_random *random);

#endif
