/* One kernel's differences, in a line. */
#ifndef WW_SERVER_JUDGE_KERNELS_SUMMARY_H
#define WW_SERVER_JUDGE_KERNELS_SUMMARY_H

#include "core/base/json.h"

/* Begins the field of a launch attribute. */
#define WW_ATTRIBUTE_PREFIX "attributes."

/* `fields` are those of an entry of a `kernel_diff`. The caller frees the line. */
char *ww_summarize_kernel(const char *name, bool same_code, json_t *fields);

#endif
