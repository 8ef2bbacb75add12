#include "kernels/runtime/host/host_facts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "core/base/alloc.h"
#include "core/base/text.h"

/* What follows `key` and its separator on the first line that starts with it, or NULL. */
static char *read_value(const char *folder, const char *name, const char *key)
{
    char *path = ww_format("%s/%s", folder, name), *value = NULL;
    FILE *file = fopen(path, "re");
    char line[1024];

    while (file && !value && fgets(line, sizeof line, file)) {
        if (ww_starts_with(line, key)) {
            const char *rest = line + strlen(key) + strspn(line + strlen(key), ": \t");

            value = ww_trimmed(rest, strlen(rest));
        }
    }
    if (file)
        fclose(file);
    free(path);
    return value;
}

/* SIZE_MAX where there is none, as for "max". */
static size_t read_number(const char *folder, const char *name, const char *key)
{
    char *text = read_value(folder, name, key), *end = text;
    size_t number = text ? strtoull(text, &end, 10) : 0;
    bool found = end != text;

    free(text);
    return found ? number : SIZE_MAX;
}

char *ww_cpu_model(void)
{
    char *model = read_value("/proc", "cpuinfo", "model name");
    struct utsname system = {0};

    if (model)
        return model;
    uname(&system);
    return ww_format("%s CPU", system.machine);
}

/* Any control group above this process may have the limit. Cached files do not count as used, since
 * they give way. */
static size_t left_in_control_groups(void)
{
    static const char root[] = "/sys/fs/cgroup";
    char *own = read_value("/proc/self", "cgroup", "0::");
    char *folder = ww_format("%s%s", root, own ? own : "");
    size_t left = SIZE_MAX;

    for (; strlen(folder) >= strlen(root); *strrchr(folder, '/') = '\0') {
        size_t limit = read_number(folder, "memory.max", "");
        size_t used = limit == SIZE_MAX ? SIZE_MAX : read_number(folder, "memory.stat", "anon ");

        if (used != SIZE_MAX)
            left = WW_MIN(left, limit - WW_MIN(used, limit));
    }
    free(folder);
    free(own);
    return left;
}

size_t ww_available_memory(void)
{
    size_t kib = read_number("/proc", "meminfo", "MemAvailable");
    size_t machine = kib == SIZE_MAX ? SIZE_MAX : kib << 10, group = left_in_control_groups();

    return WW_MIN(machine, group);
}
