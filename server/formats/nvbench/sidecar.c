#include "server/formats/nvbench/sidecar.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "server/formats/convert.h"
#include "server/formats/nvbench/layout.h"
#include "server/formats/parts.h"

/* A rerun overwrites sidecars, and may leave one of the same length. Its mean then differs from the
 * JSON's, or else the difference is too small to matter. */
#define MEAN_TOLERANCE 0.01

enum {
    MOST_NAMED = 10 /* in one warning */
};

/* The shortest decimal that the float stands for: 54816 ns, not 54815.99873746745. */
static double sample_ns(const char *bytes)
{
    uint32_t bits;
    float seconds;
    double scale = 1;

    memcpy(&bits, bytes, sizeof bits);
    bits = le32toh(bits);
    memcpy(&seconds, &bits, sizeof seconds);
    for (int decimals = 0; decimals < 12; decimals++) {
        double ns = round(seconds * 1e9 * scale) / scale;

        if ((float)(ns / 1e9) == seconds)
            return ns;
        scale *= 10;
    }
    return seconds * 1e9;
}

static int take_samples(const char *path, const ww_buf *bytes, ww_result *result, ww_err *err)
{
    size_t count = bytes->size / sizeof(float);
    ww_result sampled = *result;
    double mean = 0;
    int rc = 0;

    for (size_t i = 0; i < count; i++) {
        *WW_PUSH(&sampled.samples_ns) = sample_ns(bytes->data + i * sizeof(float));
        mean += sampled.samples_ns.at[i] / (double)count;
    }
    if (ww_result_check(&sampled, err))
        rc = WW_FAIL_IN(err, "sidecar '%s' is damaged", path);
    else if (fabs(mean / result->summary.mean - 1) > MEAN_TOLERANCE)
        rc = WW_FAIL(err, "sidecar '%s' is from another run: its mean is %.6g ns, not %.6g", path,
                     mean, result->summary.mean);
    if (rc) {
        free(sampled.samples_ns.at);
        return -1;
    }
    *result = sampled;
    result->summary = ww_summarize(NULL, 0);
    return 0;
}

static int read_at(const char *path, const struct stat *info, int64_t count, ww_result *result,
                   ww_err *err)
{
    ww_buf bytes = {0};

    if (!S_ISREG(info->st_mode) || info->st_size % 4 || info->st_size / 4 != count)
        return WW_FAIL(err, "sidecar '%s' has %lld bytes, not 4 for each of %lld samples", path,
                       (long long)info->st_size, (long long)count);
    bool failed = ww_file_read(path, WW_MAX_RESULT_FILE, &bytes, err) ||
                  take_samples(path, &bytes, result, err);
    ww_buf_free(&bytes);
    return failed ? -1 : 0;
}

/* By the file's present name, in case both were renamed, and then by the recorded one. */
static void add_places(const char *json_path, const char *recorded, ww_strings *places)
{
    char *slashed = ww_strdup(recorded);
    const char *last_slash = strrchr(json_path, '/');
    int folder_length = last_slash ? (int)(last_slash + 1 - json_path) : 0;
    ww_strings parts = {0};

    for (char *at = strchr(slashed, '\\'); at; at = strchr(at, '\\'))
        *at = '/';
    ww_split(slashed, '/', &parts);
    const char *name = parts.count ? parts.at[parts.count - 1] : "";
    const char *folder = parts.count > 1 ? parts.at[parts.count - 2] : ".";
    *WW_PUSH(places) = ww_format("%s-bin/%s", json_path, name);
    if (strcmp(folder, ".."))
        *WW_PUSH(places) = ww_format("%.*s%s/%s", folder_length, json_path, folder, name);
    ww_strings_free(&parts);
    free(slashed);
}

/* A link such as latest.json has its sidecars beside its target. The last place is the one to name
 * if none has the file. */
static void list_places(const char *json_path, const char *recorded, ww_strings *places)
{
    struct stat info;
    char *target =
        !lstat(json_path, &info) && S_ISLNK(info.st_mode) ? realpath(json_path, NULL) : NULL;

    if (target)
        add_places(target, recorded, places);
    add_places(json_path, recorded, places);
    free(target);
}

static void read_from_any(ww_sidecars *sidecars, const ww_strings *places, int64_t count,
                          ww_result *result)
{
    bool found = false;
    ww_err fault;

    for (size_t i = 0; i < places->count; i++) {
        struct stat info;

        if (stat(places->at[i], &info))
            continue;
        if (!read_at(places->at[i], &info, count, result, &fault))
            return;
        found = true;
    }
    if (found)
        ww_strings_add(&sidecars->faults, fault.message);
    else if (places->count)
        ww_strings_add(&sidecars->missing, places->at[places->count - 1]);
}

void ww_sidecars_read(ww_sidecars *sidecars, const json_t *reference, ww_result *result)
{
    const char *recorded = json_string_value(ww_nvbench_datum(reference, "filename"));
    ww_strings places = {0};
    ww_err ignored;
    double count;

    if (!recorded || ww_read_figure(ww_nvbench_datum(reference, "size"), &count, &ignored) ||
        !ww_count_near(count)) {
        *WW_PUSH(&sidecars->faults) =
            ww_format("nvbench did not write a sidecar of '%.200s'", result->benchmark);
        return;
    }
    list_places(sidecars->json_path, recorded, &places);
    read_from_any(sidecars, &places, ww_count_near(count), result);
    ww_strings_free(&places);
}

/* One line for them all, since archives often hold the JSON files alone. */
static void warn_of(const char *what, const char *quote, const char *separator, ww_strings *notes,
                    ww_strings *warnings)
{
    ww_buf line = {0};

    if (!notes->count)
        return;
    ww_buf_printf(&line, "%zu of its states will have a summary but no samples: %s", notes->count,
                  what);
    for (size_t i = 0; i < WW_MIN(notes->count, MOST_NAMED); i++)
        ww_buf_printf(&line, "%s%s%s%s", i ? separator : "", quote, notes->at[i], quote);
    if (notes->count > MOST_NAMED)
        ww_buf_printf(&line, "%sand %zu more", separator, notes->count - MOST_NAMED);
    *WW_PUSH(warnings) = ww_buf_take(&line);
    ww_strings_free(notes);
}

void ww_sidecars_finish(ww_sidecars *sidecars, ww_strings *warnings)
{
    warn_of("missing sidecar ", "'", ", ", &sidecars->missing, warnings);
    warn_of("", "", "; ", &sidecars->faults, warnings);
}
