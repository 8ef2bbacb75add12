/* A policy's algorithm, and the fields of its active block. */
#ifndef WW_CORE_POLICY_FIELD_H
#define WW_CORE_POLICY_FIELD_H

#include <warpwatch/policy.h>

#include "core/base/buf.h"

enum {
    WW_ALGORITHM_COUNT = 2
};

extern const char *const ww_algorithm_names[WW_ALGORITHM_COUNT + 1];

ww_algorithm ww_policy_algorithm(const void *policy);
int ww_algorithm_check(ww_algorithm algorithm, ww_err *err);

/* The policy's algorithm must be valid. */
ww_policy_block ww_active_block(const ww_policy_type *type, const void *policy);

size_t ww_policy_field_count(ww_policy_block block);
const ww_policy_field *ww_policy_field_find(ww_policy_block block, const char *key, ww_err *err);
bool ww_policy_has_field(const ww_policy_field *field, const void *policy);
int ww_policy_field_get(ww_policy_block block, const ww_policy_field *field, const void *policy);

/* Whatever its range. */
void ww_policy_field_put(ww_policy_block block, const ww_policy_field *field, void *policy,
                         int value);

/* Appends "key=value". */
void ww_policy_field_show(const ww_policy_field *field, int value, ww_buf *out);

/* Appends "a multiple of 32 from 32 to 1024", or the like. */
void ww_policy_field_range(const ww_policy_field *field, ww_buf *out);

/* Each names the field and its range when it fails. */
int ww_policy_field_check(const ww_policy_field *field, int64_t value, ww_err *err);
int ww_policy_field_set(ww_policy_block block, const char *key, const char *text, void *policy,
                        ww_err *err);

#endif
