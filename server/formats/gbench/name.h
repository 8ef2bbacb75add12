/* A Google Benchmark name, such as BM_sort/1024/keys:8/min_time:0.100/threads:4, as a state. */
#ifndef WW_SERVER_FORMATS_GBENCH_NAME_H
#define WW_SERVER_FORMATS_GBENCH_NAME_H

#include "core/run/run.h"

/* A result named after the family, with an axis for each argument, for the threads and for a manual
 * clock. Settings that say only how long to measure are left out, so that changing one continues
 * the series, unless `with_settings` asks for them too. */
ww_result ww_gbench_result_named(const char *run_name, bool with_settings);

#endif
