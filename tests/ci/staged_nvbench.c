/* Stands in for an nvbench program, which needs a GPU. Like CUB's, it has one benchmark, "base".
 * It reads its command line as nvbench does, refuses the options that nvbench lacks, and writes its
 * file only at the end. With --profile, the state Count=N launches the kernel in N.cubin, if there
 * is one. */
#include <dlfcn.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/base/json.h"
#include "core/cuda/cuda_driver.h"
#include "tests/ci/staged.h"

static const char listing[] =
    "{\"benchmarks\": [{\"name\": \"base\", \"index\": 0, \"axes\": ["
    "{\"name\": \"T{ct}\", \"type\": \"type\", \"values\": [{\"input_string\": \"I8\"}]},"
    "{\"name\": \"Count\", \"type\": \"int64\", \"values\": ["
    "{\"value\": 1}, {\"value\": 2}, {\"value\": 3}, {\"value\": 4}]}]}]}";

/* The values of Count for each -b, as bits. The first are those before any -b. */
static unsigned choices[256] = {0x1e};
static size_t chosen;
static const char *output;
static bool profiles;

static void refuse(const char *word)
{
    fprintf(stderr, "Unrecognized command-line argument: `%s`.\n", word);
    exit(1);
}

static void read_axis(const char *text)
{
    if (!strcmp(text, "T{ct}=I8"))
        return;
    if (!ww_starts_with(text, "Count="))
        refuse(text);
    choices[chosen] = 0;
    for (; *text; text++)
        if (*text >= '1' && *text <= '9')
            choices[chosen] |= 1U << (*text - '0');
}

static void read_option(const char *option, const char *value)
{
    if (!strcmp(option, "--help"))
        exit(puts("NVBench v0.1.0 (main:0000000)") < 0);
    if (!strcmp(option, "--jsonlist-benches"))
        exit(puts(listing) < 0);
    if (!value)
        refuse(option);
    if (!strcmp(option, "--jsonbin"))
        output = value;
    else if (!strcmp(option, "-b") && !strcmp(value, "base"))
        choices[++chosen] = choices[0];
    else if (!strcmp(option, "-a"))
        read_axis(value);
    else if (strcmp(option, "-d"))
        refuse(option);
}

static json_t *summary(const char *tag, const char *type, json_t *value)
{
    return json_pack("{ss s[{ss ss so}]}", "tag", tag, "data", "name", "value", "type", type,
                     "value", value);
}

static void call_driver(const char *name)
{
    int (*function)(void) = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);

    function();
}

/* The launch before the range stands for those of the set-up. */
static double profile(int count)
{
    char *path = ww_format("%d.cubin", count);
    void *module, *function;
    ww_buf cubin = {0};
    ww_err err;

    if (!ww_file_read(path, 1 << 20, &cubin, &err) && !ww_cuda_init(&err)) {
        ww_cu.cuModuleLoadData(&module, cubin.data);
        ww_cu.cuModuleGetFunction(&function, module, "scale");
        ww_cu.cuLaunchKernel(function, 1, 1, 1, 32, 1, 1, 0, NULL, NULL, NULL);
        call_driver("cuProfilerStart");
        ww_cu.cuLaunchKernel(function, (unsigned)count, 1, 1, 256, 1, 1, 0, NULL, NULL, NULL);
        call_driver("cuProfilerStop");
    }
    ww_buf_free(&cubin);
    free(path);
    return 1;
}

static json_t *measure(int count)
{
    return json_pack(
        "{si s[{ss ss ss} {ss ss so}] s[ooo]}", "device", 0, "axis_values", "name", "T{ct}", "type",
        "string", "value", "I8", "name", "Count", "type", "int64", "value",
        json_sprintf("%d", count), "summaries",
        summary("nv/cold/sample_size", "int64", json_string("100")),
        summary("nv/cold/time/gpu/mean", "float64",
                json_sprintf("%.9e", profiles ? profile(count) : staged_seconds(count))),
        summary("nv/cold/time/gpu/stdev/relative", "float64", json_string("0.004")));
}

int main(int argc, char **argv)
{
    profiles = argc > 1 && !strcmp(argv[1], "--profile");
    for (int i = 1 + profiles; i < argc; i += 2)
        read_option(argv[i], argv[i + 1]);
    FILE *file = fopen(output ? output : "/dev/null", "w");
    json_t *benchmarks = json_array();

    for (size_t i = chosen > 0; i <= chosen; i++) {
        json_t *states = json_array();

        for (int count = 1; count <= 9; count++)
            if (choices[i] >> count & 1)
                json_array_append_new(states, measure(count));
        json_array_append_new(
            benchmarks, json_pack("{ss s[i] so}", "name", "base", "devices", 0, "states", states));
    }
    json_t *document = json_pack("{s{s[s]} s[{si ss}] so}", "meta", "argv", argv[0], "devices",
                                 "id", 0, "name", getenv("GPU"), "benchmarks", benchmarks);
    json_dumpf(document, file, 0);
    json_decref(document);
    puts("# Benchmark Results");
    return fclose(file);
}
