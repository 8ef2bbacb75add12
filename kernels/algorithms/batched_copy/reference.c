/* The right answer, as plainly as it can be put. */
#include <string.h>

#include "kernels/algorithms/batched_copy/copy.h"

int ww_batched_copy_reference(const ww_batched_copy_args *args, ww_err *err)
{
    if (ww_batched_copy_check_args(args, err))
        return -1;
    for (uint64_t i = 0; i < args->buffers; i++)
        if (ww_buffer_size(args, i))
            memcpy(args->destinations[i], args->sources[i], ww_buffer_size(args, i));
    return 0;
}
