#include "core/cuda/modules.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/cuda/cubin.h"

ww_module *ww_modules_add(ww_module **newest, void *context, uint32_t id, const void *cubin,
                          size_t size)
{
    ww_module *module = ww_alloc(1, sizeof *module);

    *module = (ww_module){context, id, .older = *newest};
    ww_buf_add(&module->cubin, cubin, size);
    return *newest = module;
}

void ww_modules_remove(ww_module **newest, const void *context, uint32_t id)
{
    for (ww_module **link = newest, *module; (module = *link); link = &module->older)
        if (module->context == context && module->id == id) {
            *link = module->older;
            ww_buf_free(&module->cubin);
            free(module);
            return;
        }
}

const ww_module *ww_modules_find_kernel(ww_module *newest, void *handle, const char *name,
                                        ww_buf *code, ww_buf *constants)
{
    for (const ww_module *module = newest; module && handle; module = module->older)
        if (module->handle == handle && ww_cubin_kernel(&module->cubin, name, code, constants))
            return module;
    for (ww_module *module = newest; module; module = module->older)
        if (!module->handle && ww_cubin_kernel(&module->cubin, name, code, constants)) {
            module->handle = handle;
            return module;
        }
    return NULL;
}
