/* Takes each input as a request to a running server (tests/support/any_request.h). */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/fuzz/fuzz.h"
#include "tests/support/any_request.h"
#include "tests/support/sandbox.h"

static void stop(void)
{
    any_request_stop();
    sandbox_leave(NULL);
}

/* SQL runs in a process of its own, out of the fuzzer's sight, so `true` stands in for that. */
static int start(ww_err *err)
{
    char *folder = getcwd(NULL, 0); /* libFuzzer's paths are relative to it */
    int rc =
        sandbox_enter(NULL) ? WW_FAIL(err, "cannot make a folder") : any_request_start("true", err);

    if (chdir(folder))
        rc = WW_FAIL(err, "cannot return to '%s'", folder);
    free(folder);
    return rc ? -1 : atexit(stop);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static int inputs;
    ww_err err;

    if ((!inputs++ && start(&err)) || any_request_try((const char *)data, size, &err) < 0) {
        fprintf(stderr, "%s\n", err.message);
        abort();
    }
    return 0;
}
