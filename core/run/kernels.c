#include "core/run/kernels.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/base64.h"
#include "core/base/json.h"

/* With the code and the attributes, these say how a kernel runs. */
static const char *const counts[] = {"registers", "shared_bytes", "local_bytes", "blocks",
                                     "threads"};

static bool is_name(const json_t *value)
{
    return json_string_length(value) > 0;
}

static int check_count(const json_t *launch, const char *key, ww_err *err)
{
    const json_t *value = json_object_get(launch, key);

    if (value && (!json_is_integer(value) || json_integer_value(value) < 0))
        return WW_FAIL(err, ".%s: it must be a whole number, and not negative", key);
    return 0;
}

static int check_launch(const json_t *launch, ww_err *err)
{
    const json_t *hash = json_object_get(launch, "code_hash");
    const json_t *attributes = json_object_get(launch, "attributes");

    if (!is_name(json_object_get(launch, "name")))
        return WW_FAIL(err, ": it must be an object with a name");
    if (hash && (!is_name(hash) || json_string_length(hash) > WW_MAX_NAME))
        return WW_FAIL(err, ".code_hash: it must be a string of 1 to %d bytes", WW_MAX_NAME);
    if (attributes && !json_is_object(attributes))
        return WW_FAIL(err, ".attributes: it must be an object");
    for (size_t i = 0; i < WW_COUNT(counts); i++)
        if (check_count(launch, counts[i], err))
            return -1;
    if (check_count(launch, "code_bytes", err) || check_count(launch, "blocks_per_sm", err))
        return -1;
    return check_count(launch, "max_threads_per_sm", err);
}

int ww_kernels_check(const json_t *kernels, ww_err *err)
{
    if (kernels && !json_is_array(kernels))
        return WW_FAIL(err, "kernels: it must be an array of launches");
    if (json_array_size(kernels) > WW_MAX_LAUNCHES)
        return WW_FAIL(err, "kernels: there are more than the limit of %d", WW_MAX_LAUNCHES);
    for (size_t i = 0; i < json_array_size(kernels); i++)
        if (check_launch(json_array_get(kernels, i), err))
            return WW_FAIL(err, "kernels[%zu]%s", i, err->message);
    return 0;
}

int ww_machine_code_check(const json_t *machine_code, ww_err *err)
{
    const char *hash;
    json_t *code;

    json_object_foreach ((json_t *)machine_code, hash, code) {
        const char *text = ww_json_member(code, "base64");
        json_int_t sm = ww_json_int(code, "sm");

        if (!text || !ww_base64_decode(text, NULL) || sm < 1 || sm > 9999)
            return WW_FAIL(err, "machine_code.%.80s: it needs 'sm', such as 90, and 'base64'",
                           hash);
    }
    return 0;
}

bool ww_is_transfer(const json_t *launch)
{
    return ww_json_is(launch, "name", "memset") || ww_json_is(launch, "name", "memcpy");
}

char *ww_launch_identity(const json_t *launch)
{
    json_t *hash = json_object_get(launch, "code_hash");
    json_t *attributes = json_object_get(launch, "attributes");
    json_t *identity = json_pack("[O?O?]", hash ? hash : json_object_get(launch, "name"),
                                 json_object_size(attributes) ? attributes : NULL);

    for (size_t i = 0; i < WW_COUNT(counts); i++)
        json_array_append_new(identity, json_integer(ww_json_int(launch, counts[i])));
    char *text = ww_json_canonical(identity);
    json_decref(identity);
    return text;
}

bool ww_kernels_fingerprint(const json_t *kernels, char hex[WW_HASH_TEXT_SIZE])
{
    ww_hash hash = {0};
    const json_t *launch;
    size_t i;

    json_array_foreach (kernels, i, launch) {
        if (!json_object_get(launch, "code_hash") && !ww_is_transfer(launch))
            return false;
        char *text = ww_launch_identity(launch);

        ww_hash_add_text(&hash, text);
        free(text);
    }
    ww_hash_text(&hash, hex);
    return json_array_size(kernels) > 0;
}

bool ww_same_kernels(const json_t *a, const json_t *b)
{
    char first[WW_HASH_TEXT_SIZE], second[WW_HASH_TEXT_SIZE];

    return ww_kernels_fingerprint(a, first) && ww_kernels_fingerprint(b, second) &&
           !strcmp(first, second);
}

void ww_run_take_machine_code(ww_run *run, const json_t *available)
{
    json_t *taken = json_object(), *launch;
    size_t bytes = 0, i;

    for (size_t r = 0; r < run->results.count; r++)
        json_array_foreach (run->results.at[r].kernels, i, launch) {
            const char *hash = ww_json_member(launch, "code_hash");
            json_t *code =
                hash && !json_object_get(taken, hash) ? json_object_get(available, hash) : NULL;
            size_t size = json_string_length(json_object_get(code, "base64"));

            if (code && bytes + size <= WW_MAX_MACHINE_CODE_BYTES) {
                json_object_set(taken, hash, code);
                bytes += size;
            }
        }
    json_decref(run->machine_code); /* which may have been `available` */
    run->machine_code = ww_unless_failed(taken, !json_object_size(taken));
}

void ww_result_leave_untimed(ww_result *result)
{
    if (result->status != WW_STATUS_OK)
        return;
    ww_set_text(&result->message, WW_UNTIMED_MESSAGE);
    result->status = WW_STATUS_SKIPPED;
    result->summary = ww_summarize(NULL, 0);
    result->samples_ns.count = result->round_sizes.count = 0;
    json_decref(result->metrics);
    result->metrics = NULL;
}

int ww_refuse_under_profiler(ww_err *err)
{
    static const char *const variables[] = {"CUDA_INJECTION64_PATH",
                                            "NV_NSIGHT_INJECTION_TRANSPORT_TYPE",
                                            "NV_SANITIZER_INJECTION_TRANSPORT_TYPE"};

    for (size_t i = 0; i < WW_COUNT(variables); i++)
        if (ww_getenv(variables[i]))
            return WW_FAIL(err, "a profiler or sanitizer is attached (%s is set)", variables[i]);
    return 0;
}
