/* JSON as benchmark programs print it. */
#ifndef WW_SERVER_FORMATS_JSON_TEXT_H
#define WW_SERVER_FORMATS_JSON_TEXT_H

#include "core/base/json.h"

/* As ww_json_parse, but a bare NaN or Infinity reads as null. */
json_t *ww_parse_result_json(const ww_buf *text, ww_err *err);

/* Whether the text begins as a JSON object, or as an array of them, would. */
bool ww_looks_like_json(const char *text);

/* Where the next object whose first key is `key` begins, or NULL. A `key` of NULL stands for any. A
 * program's standard output may hold any other text around its objects. */
const char *ww_find_object(const char *text, const char *key);

/* Parses the object at `start`, which lies within `text` and ends before `limit` unless that is
 * NULL. On failure `err`, unless it is NULL, gets the line within `text`. */
json_t *ww_parse_object(const char *text, const char *start, const char *limit, ww_err *err);

/* The line that `at` is on, from 1. */
size_t ww_line_at(const char *text, const char *at);

#endif
