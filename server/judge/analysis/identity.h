/* Recognises a change again after later results have moved it, so that it keeps its id. */
#ifndef WW_SERVER_JUDGE_ANALYSIS_IDENTITY_H
#define WW_SERVER_JUDGE_ANALYSIS_IDENTITY_H

#include "server/judge/analysis/trend.h"
#include "server/store/changes.h"

/* Whether two changes of the trend's series are the same event, give or take a few commits. */
bool ww_is_same_change(const ww_trend *trend, const ww_change *a, const ww_change *b);

/* Gives each of `found` that has no id that of the nearest of `known` that is the same event, or
 * else a new one. `names` describes the series. If any of `known` is triaged, those of
 * `found` must have their causes. */
void ww_identify(const ww_trend *trend, const json_t *names, const ww_changes *known,
                 ww_changes *found);

/* NULL if none has this id. */
ww_change *ww_find_change(const ww_changes *changes, const char *id);

#endif
