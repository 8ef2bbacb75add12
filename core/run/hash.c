/* The run's document is hashed as a tree, and the samples straight from memory: printing either
 * would take longer than storing it. */
#include "core/run/hash.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/run/document.h"

static void add_count(ww_hash *hash, uint64_t count)
{
    uint64_t portable = htole64(count);

    ww_hash_add(hash, &portable, sizeof portable);
}

static void add_real(ww_hash *hash, double value)
{
    uint64_t bits;

    value += 0.0; /* -0 is 0 */
    memcpy(&bits, &value, sizeof bits);
    add_count(hash, bits);
}

static void add_value(ww_hash *hash, const json_t *value);

static void add_object(ww_hash *hash, const json_t *object)
{
    const char **keys = ww_alloc(json_object_size(object), sizeof *keys), *key;
    size_t count = 0;
    json_t *member;

    json_object_foreach ((json_t *)object, key, member)
        keys[count++] = key;
    ww_strings_sort(&(ww_strings){(char **)keys, count});
    ww_hash_add(hash, "{", 1);
    add_count(hash, count);
    for (size_t i = 0; i < count; i++) {
        ww_hash_add_text(hash, keys[i]);
        add_value(hash, json_object_get(object, keys[i]));
    }
    free(keys);
}

/* 3.0 is 3, but integers that no double can tell apart differ. */
static void add_number(ww_hash *hash, const json_t *number)
{
    json_int_t integer = json_integer_value(number);
    bool huge = integer > 1LL << 53 || integer < -(1LL << 53);

    ww_hash_add(hash, huge ? "i" : "r", 1);
    if (huge)
        add_count(hash, (uint64_t)integer);
    else
        add_real(hash, json_number_value(number));
}

static void add_value(ww_hash *hash, const json_t *value)
{
    if (json_is_object(value)) {
        add_object(hash, value);
    } else if (json_is_array(value)) {
        ww_hash_add(hash, "[", 1);
        add_count(hash, json_array_size(value));
        for (size_t i = 0; i < json_array_size(value); i++)
            add_value(hash, json_array_get(value, i));
    } else if (json_is_string(value)) {
        ww_hash_add(hash, "s", 1);
        ww_hash_add_text(hash, json_string_value(value));
    } else if (json_is_number(value)) {
        add_number(hash, value);
    } else {
        ww_hash_add(hash, json_is_true(value) ? "t" : json_is_false(value) ? "f" : "n", 1);
    }
}

static void add_samples(ww_hash *hash, const ww_result *result)
{
    size_t rounds = result->round_sizes.count > 1 ? result->round_sizes.count : 0;

    add_count(hash, rounds);
    for (size_t i = 0; i < rounds; i++)
        add_count(hash, result->round_sizes.at[i]);
    add_count(hash, result->samples_ns.count);
    for (size_t i = 0; i < result->samples_ns.count; i++)
        add_real(hash, result->samples_ns.at[i]);
}

static void add_result(ww_hash *outline, ww_hash *times, const ww_result *result)
{
    ww_result bare = *result;

    if (bare.samples_ns.count)
        bare.summary = ww_summarize(NULL, 0);
    bare.samples_ns.count = bare.round_sizes.count = 0;
    bare.axes = bare.policy_params = NULL; /* they would be copied */
    json_t *object = ww_result_to_json(&bare);
    add_samples(times, result);
    add_value(times, json_object_get(object, "summary"));
    json_object_del(object, "summary");
    add_value(outline, object);
    add_value(outline, result->axes);
    add_value(outline, result->policy_params);
    json_decref(object);
}

/* An import notes which part of a suite a run is. The same file must still be the same run when it
 * was first stored without such a note. */
static void drop_import_notes(json_t *document)
{
    json_t *source = json_copy(json_object_get(document, "source"));
    size_t size = json_object_size(source);

    json_object_del(source, "selection");
    json_object_del(source, "added_labels");
    if (size && !json_object_size(source))
        json_object_del(document, "source");
    else if (size)
        json_object_set(document, "source", source);
    json_decref(source);
}

ww_run_hashes ww_run_hash(const ww_run *run)
{
    ww_hash outline = {0}, content = {0};
    ww_run_hashes hashes;
    ww_run head = *run;

    head.results.count = 0;
    head.decisions = NULL;
    head.machine_code = NULL;
    if (ww_run_is_converted(run)) { /* these depend on where and when the file is read */
        head.started_at = NULL;
        head.commit = (ww_commit){run->commit.sha};
    }
    json_t *document = ww_run_to_json(&head);
    json_object_del(document, "id");
    drop_import_notes(document);
    add_value(&outline, document);
    json_decref(document);
    for (size_t i = 0; i < run->results.count; i++)
        add_result(&outline, &content, &run->results.at[i]);
    ww_hash_text(&outline, hashes.outline);
    ww_hash_add_text(&content, hashes.outline);
    ww_hash_text(&content, hashes.content);
    return hashes;
}

void ww_series_hash(const ww_result *result, char hex[WW_HASH_TEXT_SIZE])
{
    ww_hash hash = {0};

    ww_hash_add_text(&hash, result->benchmark);
    add_value(&hash, result->axes);
    ww_hash_add_text(&hash, result->policy);
    ww_hash_text(&hash, hex);
}
