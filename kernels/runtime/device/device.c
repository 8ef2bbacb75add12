#include "kernels/runtime/device/device.h"

#include <stdlib.h>

#include "core/base/alloc.h"

void ww_device_close(ww_device *device)
{
    if (!device)
        return;
    while (device->kernels) {
        ww_kernel *kernel = device->kernels;

        device->kernels = kernel->next;
        device->ops->unload(device, kernel);
        free(kernel->source);
        free(kernel->entry);
        free(kernel);
    }
    device->ops->close(device);
    free(device);
}

const ww_device_info *ww_device_describe(const ww_device *device)
{
    return &device->info;
}

void ww_device_set_stream(ww_device *device, void *stream)
{
    device->stream = stream;
}

void *ww_device_stream(const ww_device *device)
{
    return device->stream;
}

void *ww_device_alloc(ww_device *device, size_t bytes, ww_err *err)
{
    return device->ops->alloc(device, WW_MAX(bytes, 1), err);
}

void ww_device_free(ww_device *device, void *memory)
{
    if (memory)
        device->ops->free(device, memory);
}

int ww_device_upload(ww_device *device, void *to, const void *from, size_t bytes, ww_err *err)
{
    return device->ops->transfer(device, to, from, bytes, err);
}

int ww_device_download(ww_device *device, void *to, const void *from, size_t bytes, ww_err *err)
{
    return device->ops->transfer(device, to, from, bytes, err);
}

int ww_device_fill(ww_device *device, void *memory, unsigned char value, size_t bytes, ww_err *err)
{
    return bytes ? device->ops->fill(device, memory, value, bytes, err) : 0;
}

int ww_device_synchronize(ww_device *device, ww_err *err)
{
    return device->ops->synchronize ? device->ops->synchronize(device, err) : 0;
}

int ww_device_renew_stream(ww_device *device, ww_err *err)
{
    return device->ops->renew_stream ? device->ops->renew_stream(device, err) : 0;
}
