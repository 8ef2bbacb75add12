#include "bench/worker/stopping.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/alloc.h"

enum {
    MIN_FOR_A_VERDICT = 5,
    MIN_TO_SETTLE = 64,
    ENTROPY_WINDOW = 299,
};

#define SETTLED_WITHIN 0.05

static double bits_of(double frequency)
{
    return frequency > 0 ? frequency * log2(frequency) : 0;
}

static double entropy_with(ww_stopping *stopping, double ns)
{
    double count = (double)stopping->ns.count;
    char key[32];

    if (!stopping->frequencies)
        stopping->frequencies = json_object();
    snprintf(key, sizeof key, "%a", ns);
    double frequency = json_number_value(json_object_get(stopping->frequencies, key));
    json_object_set_new(stopping->frequencies, key, json_real(frequency + 1));
    stopping->frequency_bits += bits_of(frequency + 1) - bits_of(frequency);
    return log2(count) - stopping->frequency_bits / count;
}

void ww_stopping_add(ww_stopping *stopping, const ww_method *method, double ns)
{
    double from_old_mean = ns - stopping->mean_ns;

    *WW_PUSH(&stopping->ns) = ns;
    double count = (double)stopping->ns.count;
    stopping->mean_ns += from_old_mean / count;
    stopping->squares += from_old_mean * (ns - stopping->mean_ns);
    double watched = method->criterion == WW_STOP_ENTROPY
                         ? entropy_with(stopping, ns)
                         : sqrt(stopping->squares / fmax(count - 1, 1)) / stopping->mean_ns;
    *WW_PUSH(&stopping->history) = watched;
}

/* Whether the noise is low enough, or is the same as with half the samples, so that more will not
 * lower it. */
static bool noise_is_known(const ww_stopping *stopping, const ww_method *method)
{
    size_t count = stopping->ns.count;
    double noise = stopping->history.at[count - 1];

    if (stopping->mean_ns * (double)count < method->min_time_s * 1e9)
        return false;
    return 100 * noise <= method->max_noise_percent ||
           (count >= MIN_TO_SETTLE &&
            fabs(noise - stopping->history.at[count / 2]) <= SETTLED_WITHIN * noise);
}

/* Fits a line to the latest entropies. */
static bool entropy_is_flat(const ww_stopping *stopping, const ww_method *method)
{
    size_t count = WW_MIN(stopping->history.count, ENTROPY_WINDOW);
    const double *entropies = stopping->history.at + stopping->history.count - count;
    double mean = 0, xx = 0, xy = 0, yy = 0;

    for (size_t i = 0; i < count; i++)
        mean += entropies[i] / (double)count;
    for (size_t i = 0; i < count; i++) {
        double x = (double)i - (double)(count - 1) / 2, y = entropies[i] - mean;

        xx += x * x;
        xy += x * y;
        yy += y * y;
    }
    double r2 = yy > 1e-18 ? xy * xy / (xx * yy) : 1;
    return atan(xy / xx) * 180 / M_PI <= method->max_angle_degrees && r2 >= method->min_r2;
}

static bool is_met(const ww_stopping *stopping, const ww_method *method)
{
    size_t count = stopping->ns.count;

    if (count < (size_t)method->min_samples)
        return false;
    if (method->criterion == WW_STOP_SAMPLE_COUNT)
        return count >= (size_t)method->target_samples;
    if (count < MIN_FOR_A_VERDICT)
        return false;
    return method->criterion == WW_STOP_STDREL ? noise_is_known(stopping, method)
                                               : entropy_is_flat(stopping, method);
}

const char *ww_stopping_reason(const ww_stopping *stopping, const ww_method *method)
{
    return is_met(stopping, method) ? ww_criterion_names[method->criterion] : NULL;
}

void ww_stopping_free(ww_stopping *stopping)
{
    free(stopping->ns.at);
    free(stopping->history.at);
    json_decref(stopping->frequencies);
    *stopping = (ww_stopping){0};
}
