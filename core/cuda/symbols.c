#include "core/cuda/symbols.h"

#include <dlfcn.h>
#include <string.h>

int ww_bind_symbols(void *library, const ww_symbol *symbols, void *functions, ww_err *err)
{
    for (const ww_symbol *symbol = symbols; symbol->name; symbol++) {
        void *address = dlsym(library, symbol->name);

        if (!address && symbol->older_name)
            address = dlsym(library, symbol->older_name);
        if (!address)
            return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "it has no function '%s'", symbol->name);
        memcpy((char *)functions + symbol->offset, &address, sizeof address);
    }
    return 0;
}
