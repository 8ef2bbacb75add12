/* The right answer: the operation on the whole array, with no ranks. */
#include <stdlib.h>

#include "kernels/cooperative/serial.h"
#include "kernels/cooperative/task.h"
#include "kernels/runtime/host/host_device.h"

static int sort(ww_type type, const void *items, size_t count, void *result, ww_err *err)
{
    uint64_t *keys = ww_host_alloc(count * sizeof *keys, err);

    if (!keys)
        return -1;
    ww_serial_sort(type, items, count, keys);
    ww_items_from_keys(type, keys, count, result);
    free(keys);
    return 0;
}

int ww_coop_reference(const ww_coop_task *task, int ranks, const void *items, void *result,
                      ww_err *err)
{
    size_t count = (size_t)ranks * (size_t)task->items_per_rank;

    if (ww_coop_check_task(task, ranks, err))
        return -1;
    if (task->operation == WW_COOP_SORT)
        return sort(task->type, items, count, result, err);
    if (WW_COOP_GIVES_ARRAY(task->operation))
        ww_serial_scan(task->operation, task->type, NULL, items, count, result);
    else
        ww_serial_reduce(task->operation, task->type, items, count, result);
    return 0;
}
