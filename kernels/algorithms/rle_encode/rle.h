/* What the files of rle_encode share. */
#ifndef WW_KERNELS_ALGORITHMS_RLE_ENCODE_RLE_H
#define WW_KERNELS_ALGORITHMS_RLE_ENCODE_RLE_H

#include <warpwatch/rle_encode.h>

#include "kernels/algorithms/rle_encode/params.h"
#include "kernels/common/host_protocols.h"

/* The types and the size. */
int ww_rle_check_problem(const ww_rle_encode_args *args, ww_err *err);

/* Those, and the pointers. */
int ww_rle_check_args(const ww_rle_encode_args *args, ww_err *err);

ww_host_work ww_rle_host_work(const ww_rle_encode_args *args, const ww_rle_params *params);

#endif
