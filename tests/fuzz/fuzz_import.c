/* Takes each input as a result file, as a manifest and as policy parameters. What is accepted must
 * be a run document that reads back as itself, and what is refused must be named. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/base/json.h"
#include "core/base/random.h"
#include "core/run/document.h"
#include "core/run/hash.h"
#include "server/formats/files.h"
#include "server/formats/manifest.h"
#include "server/formats/policy_params.h"
#include "tests/fuzz/fuzz.h"

static void require(bool promise, const char *otherwise)
{
    if (promise)
        return;
    fprintf(stderr, "%s\n", otherwise);
    abort();
}

static void say_nothing(const char *format, ...)
{
    (void)format;
}

static void require_round_trip(const ww_runs *runs)
{
    ww_buf text = {0};
    ww_runs again = {0};
    ww_err err = {0};

    ww_runs_print(runs, &text);
    json_t *document = ww_json_parse(text.data, text.size, &err);
    /* What was nested almost too deeply may be so now. */
    require(document || strstr(err.message, "depth"), err.message);
    require(!document || !ww_runs_from_json(document, &again, &err), err.message);
    for (size_t i = 0; i < again.count; i++)
        require(!strcmp(ww_run_hash(&runs->at[i]).content, ww_run_hash(&again.at[i]).content),
                text.data);
    json_decref(document);
    ww_runs_free(&again);
    ww_buf_free(&text);
}

static void take_as_results(char *path)
{
    ww_file_options options = {.labels = {(char *[]){"Cuda=13"}, 1}};
    ww_files files = {&options, &(ww_strings){&path, 1}, WW_FILES_TO_COMPARE, say_nothing};
    ww_runs runs = {0};
    ww_err err;

    if (ww_files_read(&files, &runs, &err))
        require(strstr(err.message, path), err.message);
    else
        require_round_trip(&runs);
    ww_runs_free(&runs);
}

static void take_as_manifest(const char *path)
{
    ww_manifest manifest = {0};
    ww_err err;

    if (ww_manifest_read(path, &manifest, &err))
        require(strstr(err.message, path), err.message);
    ww_manifest_free(&manifest);
}

static void take_as_params(const char *path)
{
    ww_err err;
    json_t *params = ww_policy_params_read(path, &err);
    ww_result result = {"copy", json_pack("{ss}", "T", "I32"), WW_DEFAULT_POLICY};
    ww_run run = {.device.name = "H200", .results = {&result, 1}};

    if (params)
        ww_policy_params_attach(params, &(ww_runs){&run, 1});
    json_decref(result.policy_params);
    json_decref(result.axes);
    json_decref(params);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int fd = memfd_create("input", 0);
    char *path = ww_format("/proc/self/fd/%d", fd);
    ww_err err;

    require(!ww_write_all(fd, data, size, &err), "cannot write the input");
    take_as_results(path);
    take_as_manifest(path);
    take_as_params(path);
    close(fd);
    free(path);
    return 0;
}

/* Puts an awkward value, or a copy of a neighbour, somewhere in the tree, or takes a value out. */
static void change_a_value(json_t *tree, ww_random *random)
{
    static const char *const awkward[] = {"null",    "true",   "0",          "-1", "1e308",
                                          "1e-320",  "1e17",   "[]",         "{}", "\"\"",
                                          "\"inf\"", "\"-0\"", "\"a/1:2/_\""};
    size_t count = json_array_size(tree) + json_object_size(tree);
    size_t index = ww_random_below(random, count);
    void *member = json_object_iter(tree);

    for (size_t i = 0; member && i < index; i++)
        member = json_object_iter_next(tree, member);
    json_t *old = member ? json_object_iter_value(member) : json_array_get(tree, index);
    if (!old)
        return;
    if (json_array_size(old) + json_object_size(old) && ww_random_below(random, 8)) {
        change_a_value(old, random);
        return;
    }
    size_t choice = ww_random_below(random, WW_COUNT(awkward) + 4);
    if (choice < WW_COUNT(awkward) && member)
        json_object_iter_set_new(tree, member, json_loads(awkward[choice], JSON_DECODE_ANY, NULL));
    else if (choice < WW_COUNT(awkward))
        json_array_set_new(tree, index, json_loads(awkward[choice], JSON_DECODE_ANY, NULL));
    else if (member)
        json_object_del(tree, json_object_iter_key(member));
    else if (choice % 2)
        json_array_append(tree, old);
    else
        json_array_remove(tree, index);
}

/* Most changes to the bytes end at the JSON parser, so half of them are made to the values. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    json_t *tree = seed % 2 ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    ww_buf text = {0};

    if (tree) {
        change_a_value(tree, &(ww_random){seed});
        ww_json_print(tree, JSON_COMPACT, &text);
    }
    bool fits = text.size && text.size <= max_size;
    if (fits)
        memcpy(data, text.data, text.size);
    size = fits ? text.size : LLVMFuzzerMutate(data, size, max_size);
    ww_buf_free(&text);
    json_decref(tree);
    return size;
}
