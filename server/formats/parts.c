#include "server/formats/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "core/base/file.h"
#include "server/formats/json_text.h"

typedef struct {
    size_t at, lines;
    int64_t depth;
    bool in_string, escaped;
} scan;

/* Scans on to the first comma between elements that lies past WW_PART_SIZE, if there is one yet. */
static bool find_cut(const ww_buf *text, scan *state)
{
    for (; state->at < text->size; state->at++) {
        char c = text->data[state->at];

        state->lines += c == '\n';
        if (state->in_string) {
            state->in_string = c != '"' || state->escaped;
            state->escaped = c == '\\' && !state->escaped;
        } else if (c == ',' && state->depth == 1 && state->at >= WW_PART_SIZE) {
            return true;
        } else {
            state->in_string = c == '"';
            state->depth += (c == '[' || c == '{') - (c == ']' || c == '}');
        }
    }
    return false;
}

/* Closes the array at the comma, and opens another for what follows it. */
static void cut(ww_parts *parts, const scan *state, ww_buf *part)
{
    *part = parts->pending;
    parts->pending = (ww_buf){0};
    parts->lines += state->lines;
    ww_buf_puts(&parts->pending, "[");
    ww_buf_add(&parts->pending, part->data + state->at + 1, part->size - state->at - 1);
    part->size = state->at;
    ww_buf_puts(part, "]");
}

static bool may_be_array(const ww_buf *text)
{
    const char *start = ww_buf_text(text);

    start += strspn(start, " \t\r\n");
    return (*start == '[' && ww_looks_like_json(start)) || !text->size;
}

/* Leaves `part` empty if the rest of the file is all in `pending`. */
static int read_to_cut(ww_parts *parts, bool split, ww_buf *part, ww_err *err)
{
    scan state = {0};
    char piece[1 << 16];

    while (split && may_be_array(&parts->pending)) {
        if (find_cut(&parts->pending, &state)) {
            cut(parts, &state, part);
            return 0;
        }
        if (parts->pending.size > WW_MAX_RESULT_FILE)
            return WW_FAIL(err, "a run in it is larger than the limit of %d MiB",
                           WW_MAX_RESULT_FILE >> 20);
        ssize_t got = TEMP_FAILURE_RETRY(read(parts->fd, piece, sizeof piece));
        if (got < 0)
            return WW_FAIL(err, "%s", strerror(errno));
        ww_buf_add(&parts->pending, piece, (size_t)got);
        if (!got)
            return 0;
    }
    return ww_read_all(parts->fd, WW_MAX_RESULT_FILE, &parts->pending, err);
}

int ww_parts_next(ww_parts *parts, const char *path, bool split, ww_buf *part, ww_err *err)
{
    bool is_input = !strcmp(path, "-");

    if (!parts->more)
        parts->fd =
            is_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (parts->fd < 0)
        return WW_FAIL(err, "cannot open '%s': %s", path, strerror(errno));
    parts->more = true;
    if (read_to_cut(parts, split, part, err))
        return is_input ? WW_FAIL_IN(err, "cannot read standard input")
                        : WW_FAIL_IN(err, "cannot read '%s'", path);
    if (!part->size) {
        *part = parts->pending;
        parts->pending = (ww_buf){0};
        ww_parts_close(parts);
    }
    return 0;
}

void ww_parts_close(ww_parts *parts)
{
    if (parts->more)
        close(parts->fd);
    ww_buf_free(&parts->pending);
    *parts = (ww_parts){0};
}
