/* One field of a policy's active block. */
#ifndef WW_KERNELS_RUNTIME_POLICY_POLICY_FIELD_H
#define WW_KERNELS_RUNTIME_POLICY_POLICY_FIELD_H

#include "kernels/runtime/policy/policy.h"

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

/* Each names the field and its range when it fails. */
int ww_policy_field_check(const ww_policy_field *field, int64_t value, ww_err *err);
int ww_policy_field_set(ww_policy_block block, const char *key, const char *text, void *policy,
                        ww_err *err);

#endif
