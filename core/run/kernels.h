/* What a result launched, and the machine code of those kernels: the keys `kernels` and
 * `machine_code` of the run document (docs/reference/run-document.md). */
#ifndef WW_CORE_RUN_KERNELS_H
#define WW_CORE_RUN_KERNELS_H

#include "core/base/hash.h"
#include "core/run/run.h"

#define WW_UNTIMED_MESSAGE "it ran only to record its kernels"

enum {
    WW_MAX_LAUNCHES = 10000,              /* of one result */
    WW_MAX_MACHINE_CODE_BYTES = 16 << 20, /* that a recorded run takes along, as base64 */
};

/* Each accepts NULL. An error begins with the key. */
int ww_kernels_check(const json_t *kernels, ww_err *err);
int ww_machine_code_check(const json_t *machine_code, ww_err *err);

/* Whether the entry is a memset or a memcpy, which has no code. */
bool ww_is_transfer(const json_t *launch);

/* Equal for entries that run the same code in the same way; the caller frees it. Kernels' names do
 * not count, since they often hold a library's version. */
char *ww_launch_identity(const json_t *launch);

/* Equal for lists whose entries have the same identities. False, and no fingerprint, for a
 * list that is NULL or empty or has a kernel of unknown code. */
bool ww_kernels_fingerprint(const json_t *kernels, char hex[WW_HASH_TEXT_SIZE]);

/* Whether both lists have a fingerprint, and the same. */
bool ww_same_kernels(const json_t *a, const json_t *b);

/* Gives the run those entries of `available` that its results launch, up to the limit. */
void ww_run_take_machine_code(ww_run *run, const json_t *available);

/* Makes a result that is ok stand for its kernels alone: it becomes skipped, without figures. */
void ww_result_leave_untimed(ww_result *result);

/* Fails if a profiler has set up this process's environment, since CUPTI serves one at a time. */
int ww_refuse_under_profiler(ww_err *err);

#endif
