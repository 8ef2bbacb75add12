/* The link between the harness and a worker process: one JSON object per line.
 *
 * The harness sends {"gpu": its UUID unless it is the host, "tunings": [documents]} once, and then
 * requests for one round of one state:
 *
 *   {"benchmark": its index, "axes": {...}, "hot": bool, "check": bool, "keep": bool,
 *    "method": {...}, "policies": [{"id": the harness's number, "row": in the table, "name",
 *    and "overrides" or else a whole "policy"}]}
 *
 * The worker answers each with events, of which "done" is the last:
 *
 *   {"busy": [ids], "doing": text, "launches": count}   whom to blame if it dies or hangs now
 *   {"results": [ids], "status", "message", "params", "fields", "code_hash", "bytes", "items",
 *    "samples", "throttled", "sm_clock_mhz", "stop_reason", "flops", "metrics", "kernels"}
 *   {"done": true, "environment": {...}, "type", "has_items", "has_checks", "machine_code"}
 *
 * After a result that is neither ok nor skipped, nothing in the process can be trusted: it ends
 * without "done", and the harness asks a new one for the other policies. A worker that cannot start
 * sends {"error": text}. */
#ifndef WW_BENCH_COMMON_CHANNEL_H
#define WW_BENCH_COMMON_CHANNEL_H

#include <signal.h>

#include "core/base/json.h"

/* Makes the program a worker. Its value is the channel's descriptor. */
#define WW_WORKER_VARIABLE "WARPWATCH_WORKER"

/* Ends that value for a worker that records each policy's kernels in place of timing it. */
#define WW_RECORDING_SUFFIX ",kernels"

enum {
    WW_HOST_INDEX = -1 /* in place of a GPU's */
};

typedef struct {
    int fd; /* a socket */
    ww_buf unread;
    int wake_fd; /* unless 0, it interrupts a wait when it can be read */
} ww_channel;

typedef enum {
    WW_RECEIVED,
    WW_CLOSED,
    WW_TIMED_OUT,
    WW_INTERRUPTED,
} ww_reception;

/* Takes the message's reference. That the other end has gone shows when receiving. */
void ww_channel_send(ww_channel *channel, json_t *message);

/* Waits for the next message, with these signals blocked. Either may be NULL. */
ww_reception ww_channel_receive(ww_channel *channel, const struct timespec *timeout,
                                const sigset_t *blocked, json_t **message);
void ww_channel_close(ww_channel *channel);

#endif
