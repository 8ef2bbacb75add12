#include "bench/tune/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "kernels/runtime/policy/policy.h"

enum {
    MAX_JOURNAL_BYTES = 1 << 30
};

int ww_journal_open(const char *tunings_path, ww_journal *journal, ww_err *err)
{
    char *path = ww_format("%s.progress", tunings_path);
    int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);

    /* A file system without locks is no reason to refuse. */
    if (fd >= 0 && !(flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)) {
        *journal = (ww_journal){path, fd};
        return 0;
    }
    if (fd < 0) {
        ww_err_set(err, WW_ERR_FAILED, "cannot write '%s': %s", path, strerror(errno));
    } else {
        ww_err_set(err, WW_ERR_FAILED,
                   "another search is tuning '%s'; wait for it, or give this one a file of its own",
                   tunings_path);
        close(fd);
    }
    free(path);
    return -1;
}

void ww_journal_close(ww_journal *journal, bool is_needed)
{
    if (!journal->path)
        return;
    if (!is_needed || lseek(journal->fd, 0, SEEK_END) == 0)
        unlink(journal->path);
    close(journal->fd);
    free(journal->path);
    *journal = (ww_journal){0};
}

static json_t *candidate_to_json(const ww_search *search, const ww_candidate *candidate)
{
    const ww_policy_type *type = search->problem.policy_type;
    json_t *timings = json_array();

    for (size_t i = 0; i < search->states; i++)
        json_array_append_new(timings, json_pack("[fi]", candidate->timings[i].log_ns,
                                                 candidate->timings[i].samples));
    return json_pack("{so, si, si, so, so}", "policy", ww_policy_to_json(type, candidate->policy),
                     "parent", candidate->parent, "status", candidate->status, "score",
                     ww_json_number(candidate->score), "timings", timings);
}

static void restore_candidate(ww_search *search, json_t *saved, void *policy)
{
    json_t *fields, *score, *timings;
    int parent, status;
    ww_err ignored;

    if (json_unpack(saved, "{so, si, si, so, so}", "policy", &fields, "parent", &parent, "status",
                    &status, "score", &score, "timings", &timings) ||
        json_array_size(timings) != search->states || (unsigned)status >= WW_STATUS_COUNT ||
        ww_policy_from_json(search->problem.policy_type, fields, policy, &ignored))
        return;
    size_t index = ww_search_add(search, policy, parent < (int)search->count ? parent : -1);
    ww_candidate *candidate = &search->at[index];

    candidate->status = (ww_status)status;
    candidate->score = json_is_number(score) ? json_number_value(score) : NAN;
    for (size_t i = 0; i < search->states; i++)
        json_unpack(json_array_get(timings, i), "[Fi]", &candidate->timings[i].log_ns,
                    &candidate->timings[i].samples);
}

static void replay_line(const json_t *line, ww_tune_class *tuned)
{
    char identity[WW_HASH_TEXT_SIZE];
    size_t i;
    json_t *saved;

    ww_hash_text(&tuned->identity, identity);
    if (!ww_json_is(line, "class", identity))
        return;
    void *policy = ww_alloc(1, tuned->search.problem.policy_type->size);
    tuned->searched_s = fmax(json_number_value(json_object_get(line, "seconds")), 0);
    tuned->is_searched = json_is_true(json_object_get(line, "finished"));
    json_array_foreach (json_object_get(line, "candidates"), i, saved)
        restore_candidate(&tuned->search, saved, policy);
    free(policy);
}

size_t ww_journal_replay(const ww_journal *journal, ww_tune_classes *classes)
{
    ww_buf text = {0};
    ww_strings lines = {0};
    size_t restored = 0;
    ww_err ignored; /* without it the search starts anew */

    if (!ww_file_read(journal->path, MAX_JOURNAL_BYTES, &text, &ignored))
        ww_split(ww_buf_text(&text), '\n', &lines);
    for (size_t i = 0; i < lines.count; i++) {
        json_t *line = json_loads(lines.at[i], 0, NULL);

        for (size_t j = 0; j < classes->count; j++)
            replay_line(line, &classes->at[j]);
        json_decref(line);
    }
    for (size_t i = 0; i < classes->count; i++)
        restored += classes->at[i].searched_s ? classes->at[i].search.count - 1 : 0;
    ww_strings_free(&lines);
    ww_buf_free(&text);
    return restored;
}

int ww_journal_append(const ww_journal *journal, ww_tune_class *tuned, ww_err *err)
{
    char identity[WW_HASH_TEXT_SIZE];
    json_t *candidates = json_array();
    ww_buf text = {0};

    for (ww_candidate *one = tuned->search.at; one < tuned->search.at + tuned->search.count;
         one++) {
        if (one->is_unsaved)
            json_array_append_new(candidates, candidate_to_json(&tuned->search, one));
        one->is_unsaved = false;
    }
    ww_hash_text(&tuned->identity, identity);
    json_t *line = json_pack("{ss, sf, sb, so}", "class", identity, "seconds", tuned->searched_s,
                             "finished", tuned->is_searched, "candidates", candidates);
    ww_buf_puts(&text, "\n"); /* first, to end a line that a crash cut short */
    ww_json_print(line, JSON_COMPACT, &text);
    int rc = ww_write_all(journal->fd, text.data, text.size, err);
    json_decref(line);
    ww_buf_free(&text);
    return rc ? WW_FAIL_IN(err, "cannot write '%s'", journal->path) : 0;
}
