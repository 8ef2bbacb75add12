#include "core/run/run.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>

#include "core/base/alloc.h"
#include "core/base/hash.h"
#include "core/base/json.h"
#include "core/base/timestamp.h"
#include "core/base/utf8.h"

enum {
    NS_PER_ID_STEP = 1000000000 / 0x1000 + 1
};

const char *const ww_status_names[WW_STATUS_COUNT] = {"ok", "skipped", "wrong", "crashed",
                                                      "timeout"};
const char *const ww_role_names[WW_ROLE_COUNT] = {"candidate", "alternative", "peer", "ceiling"};

void ww_run_start(ww_run *run)
{
    unsigned char entropy[16];
    struct timespec now;
    ww_hash id = {0};

    /* The id includes the time, which keeps runs apart even where a sandbox denies getrandom. */
    clock_gettime(CLOCK_REALTIME, &now);
    ww_hash_add(&id, &now, sizeof now);
    if (getrandom(entropy, sizeof entropy, 0) == sizeof entropy)
        ww_hash_add(&id, entropy, sizeof entropy);
    run->id = ww_alloc(WW_HASH_TEXT_SIZE, 1);
    ww_hash_text(&id, run->id);
    /* Runs that start in the same second are ordered by their ids, so an id begins with the
     * fraction of that second. */
    char fraction[16];
    snprintf(fraction, sizeof fraction, "%03x", (unsigned)(now.tv_nsec / NS_PER_ID_STEP));
    memcpy(run->id, fraction, strlen(fraction));
    run->started_at = ww_timestamp_format(now.tv_sec);
}

/* The length in bytes of the no-break space that begins `text`, or 0. */
static size_t no_break_space(const char *text)
{
    static const char *const spaces[] = {"\u00a0", "\u2007", "\u202f"};

    for (size_t i = 0; i < WW_COUNT(spaces); i++)
        if (ww_starts_with(text, spaces[i]))
            return strlen(spaces[i]);
    return 0;
}

void ww_run_name_device(ww_run *run, const char *name)
{
    ww_buf plain = {0};

    if (!name)
        return;
    for (size_t length; *name; name += WW_MAX(length, 1)) {
        length = no_break_space(name);
        ww_buf_add(&plain, length ? " " : name, 1);
    }
    free(run->device.name); /* which may have been `name` */
    run->device.name = ww_trimmed(ww_buf_text(&plain), plain.size);
    ww_buf_free(&plain);
}

int ww_axes_parse(const char *option, const ww_strings *texts, json_t *axes, ww_err *err)
{
    for (size_t i = 0; i < texts->count; i++) {
        const char *text = texts->at[i], *equals = strchr(text, '=');

        if (!equals || equals == text || !equals[1] || !ww_utf8_valid(text))
            return WW_FAIL(err, "%s must have the form AXIS=VALUE, not '%s'", option, text);
        char *name = ww_strndup(text, (size_t)(equals - text));
        json_object_set_new(axes, name, json_string(equals + 1));
        free(name);
    }
    return 0;
}

void ww_shard_add_labels(ww_shard *shard, const json_t *labels)
{
    if (!shard->count || !json_object_size(labels))
        return;
    char *suite = shard->suite, *text = ww_json_canonical(labels);

    shard->suite = suite ? ww_format("%s %s", suite, text) : ww_strdup(text);
    free(text);
    free(suite);
}

bool ww_run_is_converted(const ww_run *run)
{
    return run->id && ww_json_member(ww_run_source(run), "format");
}

const char *ww_program_file_name(const char *path)
{
    const char *name = path + strlen(path);

    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

const char *ww_run_program(const ww_run *run)
{
    const json_t *source = ww_run_source(run);
    const char *name = ww_json_member(source, "name"), *path = ww_json_member(source, "program");

    if (name && *name)
        return name;
    name = path ? ww_program_file_name(path) : "";
    return *name ? name : NULL;
}

void ww_run_forget_program(ww_run *run)
{
    json_object_del(ww_run_source(run), "name");
    json_object_del(ww_run_source(run), "program");
}

bool ww_runs_have_decisions(const ww_runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        if (runs->at[i].decisions)
            return true;
    return false;
}

bool ww_is_full_hash(const char *name)
{
    size_t digits = strspn(name, "0123456789abcdef");

    return (digits == 40 || digits == 64) && !name[digits];
}

bool ww_is_short_hash(const char *name)
{
    size_t digits = strspn(name, "0123456789abcdefABCDEF");

    return digits >= 7 && !name[digits] && !ww_is_full_hash(name);
}

bool ww_abbreviates(const char *name, const char *sha)
{
    return sha && ww_is_short_hash(name) && !strncasecmp(name, sha, strlen(name));
}

int ww_check_commit_name(const char *name, ww_err *err)
{
    int length = 0;

    sscanf(name, "%*[0-9.,]%*1[Ee]+%*[0-9]%n", &length);
    if (length && !name[length])
        return WW_FAIL(err,
                       "'%.80s' is a hash that a spreadsheet has rounded as a number; format the "
                       "column as text, and enter the hash again",
                       name);
    return 0;
}

ww_commit ww_commit_copy(const ww_commit *commit)
{
    ww_commit copy = {ww_strdup(commit->sha),  ww_strdup(commit->branch),
                      ww_strdup(commit->time), ww_strdup(commit->subject),
                      .dirty = commit->dirty,  .pull_request = ww_strdup(commit->pull_request)};

    ww_strings_extend(&copy.ancestors, &commit->ancestors);
    copy.default_branch = ww_strdup(commit->default_branch);
    copy.repository = ww_strdup(commit->repository);
    copy.root = ww_strdup(commit->root);
    copy.accepts = json_deep_copy(commit->accepts);
    ww_strings_extend(&copy.base_commits, &commit->base_commits);
    return copy;
}

static double unknown_if_zero(double ns)
{
    return ns == 0 ? NAN : ns;
}

ww_summary ww_result_summary(const ww_result *result)
{
    ww_summary summary = result->summary;

    if (result->status != WW_STATUS_OK)
        return ww_summarize(NULL, 0);
    if (result->samples_ns.count)
        return ww_summarize(result->samples_ns.at, result->samples_ns.count);
    summary.mean = unknown_if_zero(summary.mean);
    summary.median = unknown_if_zero(summary.median);
    summary.min = unknown_if_zero(summary.min);
    summary.q1 = unknown_if_zero(summary.q1);
    summary.q3 = unknown_if_zero(summary.q3);
    summary.level = unknown_if_zero(summary.level);
    summary.round_error = isnan(summary.level) ? NAN : summary.round_error;
    return summary;
}

void ww_result_free(ww_result *result)
{
    free(result->benchmark);
    json_decref(result->axes);
    free(result->policy);
    json_decref(result->policy_params);
    free(result->code_hash);
    json_decref(result->kernels);
    free(result->message);
    free(result->stop_reason);
    free(result->samples_ns.at);
    free(result->round_sizes.at);
    json_decref(result->metrics);
    json_decref(result->extra);
    *result = (ww_result){0};
}

void ww_commit_free(ww_commit *commit)
{
    free(commit->sha);
    free(commit->branch);
    free(commit->time);
    free(commit->subject);
    ww_strings_free(&commit->ancestors);
    free(commit->pull_request);
    free(commit->default_branch);
    free(commit->repository);
    free(commit->root);
    json_decref(commit->accepts);
    ww_strings_free(&commit->base_commits);
    *commit = (ww_commit){0};
}

void ww_run_free(ww_run *run)
{
    free(run->id);
    free(run->started_at);
    ww_commit_free(&run->commit);
    free(run->device.name);
    free(run->device.kind);
    free(run->device.uuid);
    free(run->device.driver);
    json_decref(run->environment);
    free(run->shard.suite);
    for (size_t i = 0; i < run->results.count; i++)
        ww_result_free(&run->results.at[i]);
    free(run->results.at);
    json_decref(run->machine_code);
    json_decref(run->extra);
    json_decref(run->decisions);
    *run = (ww_run){0};
}

void ww_runs_move(ww_runs *from, ww_runs *to)
{
    for (size_t i = 0; i < from->count; i++)
        *WW_PUSH(to) = from->at[i];
    free(from->at);
    *from = (ww_runs){0};
}

void ww_runs_free(ww_runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        ww_run_free(&runs->at[i]);
    free(runs->at);
    *runs = (ww_runs){0};
}
