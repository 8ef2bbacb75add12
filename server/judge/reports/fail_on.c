/* The conditions of --fail-on as text. */
#include "core/base/alloc.h"
#include "server/judge/reports/report.h"

static const struct {
    const char *name;
    size_t offset;
} conditions[] = {
    {"provisional", offsetof(ww_fail_on, provisional)},
    {"outpaced", offsetof(ww_fail_on, outpaced)},
    {"open", offsetof(ww_fail_on, open)},
    {"new", offsetof(ww_fail_on, only_new)},
};

int ww_parse_fail_on(const char *list, ww_fail_on *fail_on, ww_err *err)
{
    ww_strings names = {0};
    int index = 0;

    ww_split(list, ',', &names);
    for (size_t i = 0; i < names.count && index >= 0; i++) {
        index = ww_find_name("condition", names.at[i], conditions, WW_COUNT(conditions),
                             sizeof *conditions, err);
        if (index >= 0)
            *(bool *)((char *)fail_on + conditions[index].offset) = true;
    }
    ww_strings_free(&names);
    if (index >= 0 && fail_on->open && fail_on->only_new)
        return WW_FAIL(err, "the conditions 'open' and 'new' contradict each other");
    return index < 0 ? -1 : 0;
}

char *ww_format_fail_on(const ww_fail_on *fail_on)
{
    ww_buf list = {0};

    for (size_t i = 0; i < WW_COUNT(conditions); i++)
        if (*(const bool *)((const char *)fail_on + conditions[i].offset))
            ww_buf_printf(&list, "%s%s", list.size ? "," : "", conditions[i].name);
    return list.data;
}
