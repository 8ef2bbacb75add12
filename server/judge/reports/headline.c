#include "server/judge/reports/headline.h"

#include <inttypes.h>

#include "core/run/run.h"
#include "server/judge/reports/report.h"
#include "server/judge/reports/words.h"

static void word_distance(const json_t *base, ww_buf *out)
{
    int64_t distance = ww_json_int(base, "distance");

    if (distance)
        ww_buf_printf(out, "%" PRId64 " commit%s before", distance, ww_plural((size_t)distance));
    else
        ww_buf_puts(out, "an unknown number of commits before");
}

static void word_base(const json_t *base, ww_buf *out)
{
    const char *wanted = ww_json_member(base, "wanted");
    bool merge_base = ww_json_is(base, "source", "merge_base");

    ww_buf_puts(out, " against ");
    ww_word_hash(ww_json_member(base, "sha"), out);
    if (ww_json_is(base, "source", "time")) {
        ww_buf_puts(out, ", chosen by time, since the ancestry shows no merge base");
    } else if (ww_json_is(base, "sha", wanted)) {
        ww_buf_puts(out, merge_base ? ", its merge base" : "");
    } else if (ww_json_is(base, "source", "previous")) {
        ww_buf_puts(out, ", ");
        word_distance(base, out);
        ww_buf_puts(out, " it");
    } else {
        ww_buf_puts(out, ", the nearest measured commit, ");
        word_distance(base, out);
        ww_buf_puts(out, merge_base ? " the merge base " : " ");
        ww_word_hash(wanted, out);
    }
}

bool ww_compares_files(const json_t *report)
{
    return ww_json_member(json_object_get(report, "base"), "file");
}

bool ww_compares_commands(const json_t *report)
{
    return json_object_get(report, "rounds");
}

/* A file that names no commit stands in for one. */
static void word_file(const json_t *side, ww_buf *out)
{
    const char *file = ww_json_member(side, "file");

    ww_buf_printf(out, "'%s'", file);
    if (ww_json_is(side, "sha", file) || ww_json_is(side, "sha", WW_UNKNOWN_COMMIT))
        return;
    ww_buf_puts(out, " (commit ");
    ww_word_hash(ww_json_member(side, "sha"), out);
    ww_buf_puts(out, ")");
}

static void word_commands(const json_t *report, ww_buf *out)
{
    const json_t *series = json_object_get(report, "series");
    json_int_t most = ww_json_int(report, "rounds"), fewest = most;

    for (size_t i = 0; i < json_array_size(series); i++) {
        json_int_t rounds = ww_json_int(json_array_get(series, i), "rounds");

        if (rounds && rounds < fewest)
            fewest = rounds;
    }
    if (fewest < most)
        ww_buf_printf(out, "%lld to ", fewest);
    if (most)
        ww_buf_printf(out, "%lld interleaved rounds", most);
    ww_buf_printf(out, "%s of '%s' (old) and '%s' (new).", most ? "" : "The kernels",
                  ww_json_member(json_object_get(report, "base"), "command"),
                  ww_json_member(json_object_get(report, "commit"), "command"));
}

void ww_word_subject(const json_t *report, ww_buf *out)
{
    const json_t *commit = json_object_get(report, "commit"),
                 *base = json_object_get(report, "base");
    const char *pull_request = ww_json_member(commit, "pull_request");
    const char *branch = ww_json_member(commit, "branch");

    if (!json_is_object(commit)) {
        ww_buf_puts(out, "There is no run to judge.");
        return;
    }
    if (ww_compares_commands(report)) {
        word_commands(report, out);
        return;
    }
    if (ww_compares_files(report)) {
        ww_buf_puts(out, "File ");
        word_file(commit, out);
        ww_buf_puts(out, " against ");
        word_file(base, out);
        ww_buf_puts(out, ".");
        return;
    }
    if (ww_json_is(commit, "sha", WW_UNKNOWN_COMMIT) && !json_is_object(base)) {
        ww_buf_puts(out, "The run names no commit, so nothing comes before it. Measure in a git "
                         "checkout, or with --commit.");
        return;
    }
    ww_buf_puts(out, "Commit ");
    ww_word_hash(ww_json_member(commit, "sha"), out);
    if (pull_request)
        ww_buf_printf(out, " of pull request %s", pull_request);
    else if (branch)
        ww_buf_printf(out, " on %s", branch);
    if (ww_json_flag(commit, "dirty"))
        ww_buf_puts(out, " with uncommitted changes");
    if (json_is_object(base))
        word_base(base, out);
    else if (ww_json_flag(commit, "on_main"))
        ww_buf_puts(out, " is the first that was measured on its device");
    else
        ww_buf_puts(out, " has no run of the main branch before it on its device (if that branch "
                         "is not the repository's default, see 'warpwatch settings')");
    ww_buf_puts(out, ".");
}

typedef struct {
    size_t failing, older, suspected, others;
} tally;

static tally count_changes(const json_t *changes)
{
    tally counts = {0};

    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);

        if (ww_json_flag(change, "fails")) {
            counts.failing++;
            counts.older += ww_is_older_change(change);
        } else if (ww_json_is(change, "kind", "step") &&
                   ww_json_is(change, "direction", "slower") &&
                   ww_json_is(change, "confidence", "provisional")) {
            counts.suspected++;
        } else {
            counts.others++;
        }
    }
    return counts;
}

static void add_count(const char *before, size_t count, const char *noun, ww_buf *out)
{
    if (count)
        ww_buf_printf(out, "%s%zu %s%s", before, count, noun, ww_plural(count));
}

static void word_failing(tally counts, ww_buf *out)
{
    add_count("", counts.failing, "regression", out);
    if (counts.older == counts.failing)
        ww_buf_puts(out, " still open");
    else if (counts.older)
        ww_buf_printf(out, " (%zu new, %zu still open)", counts.failing - counts.older,
                      counts.older);
}

/* The outcome of `ab --reproduce`. */
static void word_reproduction(const json_t *report, ww_buf *out)
{
    const json_t *known = json_object_get(report, "reproduce");

    if (ww_json_is(report, "outcome", WW_OUTCOME_NOTHING))
        ww_buf_puts(out, "Cannot tell whether the new build has");
    else if (ww_json_is(report, "outcome", WW_OUTCOME_PASS))
        ww_buf_puts(out, "The new build does not have");
    else
        ww_buf_puts(out, "The new build has");
    ww_buf_puts(out, ww_json_is(known, "kind", "step") ? " the change of " : " the failure");
    if (ww_json_is(known, "kind", "step"))
        ww_word_size(known, out);
    ww_buf_puts(out, ".");
}

static const char *advice_on_provisional(const json_t *report)
{
    if (ww_compares_commands(report))
        return "More rounds confirm or clear what is provisional.";
    if (ww_compares_files(report))
        return "Two files cannot settle what is provisional; see whether a second pair shows it "
               "too.";
    return "A rerun confirms or clears what is provisional.";
}

void ww_word_outcome(const json_t *report, ww_buf *out)
{
    tally counts = count_changes(json_object_get(report, "changes"));
    size_t not_judged = json_array_size(json_object_get(report, "not_judged"));
    size_t skipped = json_array_size(json_object_get(report, "skipped"));
    size_t missing = json_array_size(json_object_get(report, "missing"));
    size_t unchanged = json_array_size(json_object_get(report, "unchanged"));
    size_t undecided = json_array_size(json_object_get(report, "undecided"));

    if (json_object_get(report, "reproduce")) {
        word_reproduction(report, out);
        return;
    }
    if (counts.failing)
        word_failing(counts, out);
    else if (ww_json_is(report, "outcome", WW_OUTCOME_NOTHING))
        ww_buf_puts(out, json_array_size(json_object_get(report, "series")) ? "No verdict"
                                                                            : "Nothing to compare");
    else
        ww_buf_puts(out, counts.suspected + counts.others ? "No new regression confirmed"
                                                          : "No new change");
    ww_buf_printf(out, ": %zu series judged", json_array_size(json_object_get(report, "series")));
    add_count(", ", counts.suspected, "provisional slowdown", out);
    add_count(", ", counts.others, counts.failing + counts.suspected ? "other change" : "change",
              out);
    if (unchanged)
        ww_buf_printf(out, ", %zu unchanged", unchanged);
    if (not_judged)
        ww_buf_printf(out, ", %zu not judged", not_judged);
    if (skipped)
        ww_buf_printf(out, ", %zu skipped", skipped);
    if (missing)
        ww_buf_printf(out, ", %zu missing", missing);
    ww_buf_puts(out, ".");
    if (ww_json_flag(report, "unfinished"))
        ww_buf_puts(out, " A program ended early, so not everything was measured.");
    if (counts.older)
        ww_buf_puts(out, " Fix what is open, or accept it with 'warpwatch triage acknowledge ID'.");
    else if (counts.suspected)
        ww_buf_printf(out, " %s", advice_on_provisional(report));
    else if (undecided)
        ww_buf_printf(out, " The rounds ran out with %zu series undecided.", undecided);
}
