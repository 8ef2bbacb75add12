#include "bench/tune/classes.h"

#include <stdlib.h>
#include <string.h>

#include "bench/common/tables.h"
#include "bench/sweep/interrupt.h"
#include "core/base/alloc.h"
#include "kernels/runtime/host/host_device.h"
#include "kernels/runtime/policy/tunings.h"

/* Ranges end at 2^10, 2^14 and so on, which puts the usual 2^16, 2^20 and 2^24 in their middles. */
enum {
    FIRST_RANGE_END = 1 << 10,
    RANGE_FACTOR = 16,
};

const ww_policy_type *ww_tuned_type(const ww_plan *plan, ww_err *err)
{
    const ww_benchmark *first = NULL;

    for (const ww_job *job = plan->jobs.at; job < plan->jobs.at + plan->jobs.count; job++) {
        if (!ww_tuned_row(job->benchmark))
            continue;
        first = first ? first : job->benchmark;
        if (job->benchmark->policy_type != first->policy_type) {
            ww_err_set(err, WW_ERR_FAILED,
                       "a file of tunings is for one policy type, and '%s' and '%s' have different "
                       "ones; choose with -b",
                       first->name, job->benchmark->name);
            return NULL;
        }
    }
    if (!first)
        ww_err_set(err, WW_ERR_FAILED,
                   "nothing to tune: that needs a benchmark with a 'policy_type' and a policy "
                   "'default' that has its fields");
    return first ? first->policy_type : NULL;
}

static bool selects_alike(const ww_plan *plan, ww_problem problem, uint64_t other_items)
{
    void *policies[] = {ww_alloc(1, problem.policy_type->size),
                        ww_alloc(1, problem.policy_type->size)};
    ww_err ignored;
    int rc = ww_select_tuned(plan->tunings, &problem, policies[0], &ignored);

    problem.items = other_items;
    bool alike = ww_select_tuned(plan->tunings, &problem, policies[1], &ignored) == rc &&
                 (rc || ww_policy_equal(problem.policy_type, policies[0], policies[1]));
    free(policies[0]);
    free(policies[1]);
    return alike;
}

/* Stops the range where these rows begin to give another policy, so that writing the present one
 * for all of it changes nothing. */
static void narrow_range(const ww_plan *plan, const ww_tunings *rows, ww_tune_class *tuned)
{
    const ww_problem *problem = &tuned->search.problem;

    for (size_t i = 0; rows && i < 2 * rows->count; i++) {
        /* The sizes up to it are on one side of the row's edge. */
        uint64_t cut = i % 2 ? rows->at[i / 2].max_items : rows->at[i / 2].min_items - 1;

        if (cut < tuned->min_items || cut >= tuned->max_items)
            continue;
        if (cut < problem->items && !selects_alike(plan, *problem, cut))
            tuned->min_items = cut + 1;
        if (cut >= problem->items && !selects_alike(plan, *problem, cut + 1))
            tuned->max_items = cut;
    }
}

static void find_range(const ww_plan *plan, bool has_items, ww_tune_class *tuned)
{
    ww_err ignored;

    tuned->max_items = has_items ? FIRST_RANGE_END : UINT64_MAX;
    while (tuned->max_items < tuned->search.problem.items) {
        tuned->min_items = tuned->max_items + 1;
        tuned->max_items = tuned->max_items < INT64_MAX / RANGE_FACTOR
                               ? tuned->max_items * RANGE_FACTOR
                               : UINT64_MAX;
    }
    narrow_range(plan, plan->tunings, tuned);
    narrow_range(plan, ww_shipped_tunings(&ignored), tuned);
}

static bool is_gpu_only(const ww_policy_field *field)
{
    return field->gpu_only;
}

static ww_tune_class *class_for(const ww_session *session, const ww_tally *tally,
                                const void *present, ww_tune_classes *classes)
{
    const ww_policy_type *type = tally->job->benchmark->policy_type;
    ww_tune_class made = {
        session->target, tally->has_type,
        .search = {{type, &session->target->info, tally->type, (uint64_t)tally->at->result.items,
                    WW_ALGORITHM_ANY},
                   .seed = (uint64_t)session->settings->args->seed,
                   .is_fixed = session->target->info.is_gpu ? NULL : is_gpu_only}};

    find_range(session->settings->plan, tally->has_items, &made);
    for (ww_tune_class *tuned = classes->at; tuned != classes->at + classes->count; tuned++)
        if (tuned->target == made.target && tuned->has_type == made.has_type &&
            tuned->search.problem.type == tally->type && tuned->max_items == made.max_items)
            return tuned;
    ww_search_add(&made.search, present, -1);
    ww_hash_add_text(&made.identity, session->target->info.name);
    *WW_PUSH(classes) = made;
    return &classes->at[classes->count - 1];
}

static void add_to_identity(ww_tune_class *tuned, const ww_tally *tally, const ww_entry *entry)
{
    json_t *facts = json_pack("[sOsO*s*]", tally->job->benchmark->name, tally->job->axes,
                              entry->spec->name, entry->fields, entry->result.code_hash);
    char *text = ww_json_canonical(facts);

    ww_hash_add_text(&tuned->identity, text);
    free(text);
    json_decref(facts);
}

/* The search starts from each entry; --policy limits it to their algorithms. */
static void add_starts(ww_tune_class *tuned, const ww_tally *tally, void *policy)
{
    const ww_policy_type *type = tuned->search.problem.policy_type;
    ww_err ignored;

    for (const ww_entry *entry = tally->at; entry < tally->at + tally->count; entry++) {
        if (entry->result.status != WW_STATUS_OK ||
            ww_policy_from_json(type, entry->fields, policy, &ignored))
            continue;
        ww_search_add(&tuned->search, policy, -1);
        add_to_identity(tuned, tally, entry);
        if (entry->spec->asked_for)
            tuned->search.algorithms |= 1U << ww_search_algorithm(&tuned->search, policy);
    }
}

/* The tally's first entry is `default`. */
static int join_class(const ww_session *session, const ww_tally *tally, double took_s,
                      ww_tune_classes *classes, ww_err *err)
{
    const ww_benchmark *benchmark = tally->job->benchmark;
    const ww_result *present = &tally->at->result;
    void *policy = ww_alloc(1, benchmark->policy_type->size);
    int rc = ww_policy_from_json(benchmark->policy_type, tally->at->fields, policy, err);
    ww_tune_class *tuned = rc ? NULL : class_for(session, tally, policy, classes);

    if (tuned &&
        !ww_policy_equal(benchmark->policy_type, policy, tuned->search.at[WW_PRESENT].policy)) {
        rc = WW_FAIL(err,
                     "one row would serve states of '%s' and of '%s' whose 'default' differs; give "
                     "the benchmarks policy types of their own",
                     tuned->jobs.at[0]->benchmark->name, benchmark->name);
    } else if (tuned) {
        add_starts(tuned, tally, policy);
        *WW_PUSH(&tuned->jobs) = tally->job;
        ww_search_add_state(&tuned->search);
        tuned->search.problem.items = WW_MAX(tuned->search.problem.items, (uint64_t)present->items);
        tuned->set_up_s += took_s;
        tuned->launch_s += present->samples_ns.count ? present->samples_ns.at[0] / 1e9 : 0;
    }
    free(policy);
    return rc;
}

/* `default`, and then the candidates with fields, which all count as asked for if none was. */
static ww_policy_specs starts_of(const ww_job *job)
{
    const ww_bench_policy *present = ww_tuned_row(job->benchmark);
    ww_policy_specs starts = {0};

    *WW_PUSH(&starts) = (ww_policy_spec){present, ww_strdup(present->name)};
    for (const ww_policy_spec *spec = job->policies.at;
         spec < job->policies.at + job->policies.count; spec++)
        if (spec->row->role == WW_ROLE_CANDIDATE && ww_row_has_fields(job->benchmark, spec->row))
            *WW_PUSH(&starts) = (ww_policy_spec){spec->row, ww_strdup(spec->name), true};
    return starts;
}

static int survey_job(ww_session *session, const ww_job *job, ww_tune_classes *classes, ww_err *err)
{
    ww_job probe = *job;
    double start_s = ww_host_clock_s();
    ww_buf state = {0};
    ww_tally tally;

    probe.policies = starts_of(job);
    probe.method = ww_method_counted(&job->method, 1, job->method.timeout_s);
    ww_tally_start(&probe, &session->target->info, &tally);
    tally.is_checked = true; /* the search does that, where the reference is kept */
    int rc = ww_session_measure(session, &tally, 1, err);
    const ww_result *present = tally.count ? &tally.at->result : NULL;

    tally.job = job;
    ww_job_show(job, &state);
    if (!rc && !ww_interrupted() && present && tally.at->spec == probe.policies.at) {
        if (present->status == WW_STATUS_OK)
            rc = join_class(session, &tally, ww_host_clock_s() - start_s, classes, err);
        else if (present->status == WW_STATUS_SKIPPED)
            ww_progress_say(session->progress, "skipped: %s: %s", state.data, present->message);
        else
            classes->failed_states++;
    }
    ww_tally_free(&tally);
    ww_policy_specs_free(&probe.policies);
    ww_buf_free(&state);
    return rc;
}

int ww_classes_survey(ww_session *session, ww_tune_classes *classes, ww_err *err)
{
    const ww_plan *plan = session->settings->plan;
    int rc = 0;

    for (size_t i = 0; i < plan->jobs.count && !rc && !ww_interrupted(); i++) {
        const ww_job *job = &plan->jobs.at[i];

        if (!ww_tuned_row(job->benchmark) ||
            !ww_target_takes(session->settings->targets, session->target, job))
            continue;
        ww_progress_status(session->progress, i == 0, "surveying state %zu/%zu on %s", i + 1,
                           plan->jobs.count, session->target->info.name);
        rc = survey_job(session, job, classes, err);
    }
    return rc;
}

void ww_classes_free(ww_tune_classes *classes)
{
    for (size_t i = 0; i < classes->count; i++) {
        ww_search_free(&classes->at[i].search);
        free(classes->at[i].jobs.at);
    }
    free(classes->at);
}
