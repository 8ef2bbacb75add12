#include "server/judge/reports/pulls.h"

#include "server/judge/reports/headline.h"
#include "server/judge/reports/report.h"

static json_t *describe_verdict(const json_t *report)
{
    json_int_t failing = 0;
    ww_buf words = {0};
    json_t *change;
    size_t i;

    json_array_foreach (json_object_get(report, "changes"), i, change)
        failing += ww_json_flag(change, "fails");
    ww_word_outcome(report, &words);
    json_t *verdict = json_pack("{sOsIso}", "outcome", json_object_get(report, "outcome"),
                                "regression_count", failing, "words", ww_json_text(words.data));
    ww_buf_free(&words);
    return verdict;
}

/* One that cannot be judged must not hide the others. */
static json_t *judge_one(ww_db *db, const char *name, ww_err *err)
{
    json_t *report = ww_check(db, &(ww_check_request){.pull_request = name}, err);
    json_t *verdict = report ? describe_verdict(report)
                      : err->kind == WW_ERR_STORAGE
                          ? NULL
                          : json_pack("{sssiso}", "outcome", WW_OUTCOME_INCOMPLETE,
                                      "regression_count", 0, "words", ww_json_text(err->message));

    json_decref(report);
    return verdict;
}

json_t *ww_list_pull_requests(ww_db *db, const char *name, ww_page page, bool judge, ww_err *err)
{
    json_t *answer = ww_db_list_pull_requests(db, name, page, err), *pull;
    int rc = 0;
    size_t i;

    json_array_foreach (json_object_get(answer, "pull_requests"), i, pull)
        if (judge && !rc)
            rc = json_object_set_new(pull, "verdict",
                                     judge_one(db, ww_json_member(pull, "pull_request"), err));
    return ww_unless_failed(answer, rc);
}
