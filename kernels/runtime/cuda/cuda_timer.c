/* One sample on a GPU: overwrite the L2, wait for that, hold the stream with a gate kernel, queue
 * event, work and event behind it, and open the gate. */
#include "kernels/runtime/cuda/cuda_device.h"

#include <math.h>

static int set_up(ww_device *device, ww_cuda_timer *timer, ww_err *err)
{
    if ((!timer->start && WW_CU(err, cuEventCreate, &timer->start, 0)) ||
        (!timer->stop && WW_CU(err, cuEventCreate, &timer->stop, 0)) ||
        (!timer->gate && WW_CU(err, cuMemHostAlloc, (void **)&timer->gate, sizeof *timer->gate,
                               WW_CU_HOST_ALLOC_DEVICE_MAP)))
        return -1;
    if (!timer->flush)
        timer->flush = ww_device_alloc(device, device->info.cache_bytes, err);
    return timer->flush ? 0 : -1;
}

static ww_cuda_timer *timer_of(ww_device *device)
{
    return &((ww_cuda_device *)device)->timer;
}

int ww_cuda_start_timer(ww_device *device, ww_timer_mode mode, ww_err *err)
{
    ww_cuda_timer *timer = timer_of(device);

    if (ww_cuda_enter(device, err) || set_up(device, timer, err) ||
        (mode.cold && ww_device_fill(device, timer->flush, 0, device->info.cache_bytes, err)) ||
        WW_CU(err, cuStreamSynchronize, device->stream))
        return -1;
    *timer->gate = (ww_gate){0};
    ww_gate_params gate = {timer->gate, (ww_u64)(mode.gate_s * 1e9)};
    if (mode.gate_s > 0 && ww_cuda_launch_utility(device, "gate", 1, 1, &gate, err))
        return -1;
    return WW_CU(err, cuEventRecord, timer->start, device->stream);
}

int ww_cuda_stop_timer(ww_device *device, ww_err *err)
{
    int rc = WW_CU(err, cuEventRecord, timer_of(device)->stop, device->stream);

    timer_of(device)->gate->open = 1;
    return rc;
}

int ww_cuda_read_timer(ww_device *device, double *ns, ww_err *err)
{
    ww_cuda_timer *timer = timer_of(device);
    float ms = 0;

    timer->gate->open = 1;
    if (ww_cuda_check(ww_cu.cuStreamSynchronize(device->stream), "the work", err))
        return -1;
    if (WW_CU(err, cuEventElapsedTime, &ms, timer->start, timer->stop))
        return -1;
    *ns = timer->gate->timed_out ? NAN : round(ms * 1e6);
    return 0;
}

void ww_cuda_timer_free(ww_cuda_timer *timer)
{
    if (timer->start)
        ww_cu.cuEventDestroy(timer->start);
    if (timer->stop)
        ww_cu.cuEventDestroy(timer->stop);
    if (timer->gate)
        ww_cu.cuMemFreeHost((void *)timer->gate);
    if (timer->flush)
        ww_cu.cuMemFree(timer->flush);
}
