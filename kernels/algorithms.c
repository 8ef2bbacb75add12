/* How a file of tunings finds its policy type. The build lists each folder that has a tunings.json,
 * and such a folder defines ww_FOLDER_policy_type. */
#include "kernels/runtime/policy/policy.h"

#define X(folder) extern const ww_policy_type ww_##folder##_policy_type;
WW_TUNED_FOLDERS
#undef X

#define X(folder) &ww_##folder##_policy_type,
const ww_policy_type *const ww_policy_types[] = {WW_TUNED_FOLDERS NULL};
