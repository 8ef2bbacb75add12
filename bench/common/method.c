#include "bench/common/method.h"

#include "core/base/json_fields.h"

const char *const ww_criterion_names[WW_CRITERION_COUNT] = {"sample-count", "stdrel", "entropy"};

#define FIELD(member, type)                                                                        \
    {                                                                                              \
#member, &(type), offsetof(ww_method, member)                                              \
    }

static const ww_json_field fields[] = {
    FIELD(criterion, ww_int_field),
    FIELD(min_samples, ww_int_field),
    FIELD(timeout_s, ww_real_field),
    FIELD(target_samples, ww_int_field),
    FIELD(min_time_s, ww_real_field),
    FIELD(max_noise_percent, ww_real_field),
    FIELD(max_angle_degrees, ww_real_field),
    FIELD(min_r2, ww_real_field),
    FIELD(throttle_percent, ww_real_field),
    FIELD(throttle_delay_s, ww_real_field),
    FIELD(batch_size, ww_int_field),
    FIELD(no_gate, ww_flag_field),
    {0},
};

ww_method ww_method_per_round(const ww_method *method, int rounds)
{
    ww_method share = *method;

    share.min_samples = (method->min_samples + rounds - 1) / rounds;
    share.target_samples = (method->target_samples + rounds - 1) / rounds;
    share.timeout_s /= rounds;
    share.min_time_s /= rounds;
    return share;
}

ww_method ww_method_counted(const ww_method *method, int samples, double timeout_s)
{
    ww_method counted = *method;

    counted.criterion = WW_STOP_SAMPLE_COUNT;
    counted.min_samples = counted.target_samples = samples;
    counted.timeout_s = timeout_s;
    return counted;
}

json_t *ww_method_to_json(const ww_method *method)
{
    return ww_fields_write(fields, method, NULL);
}

int ww_method_from_json(const json_t *json, ww_method *method, ww_err *err)
{
    json_t *unknown = NULL;

    *method = (ww_method){0};
    int rc = ww_fields_read(fields, json, method, &unknown, err);
    json_decref(unknown);
    return rc;
}
