/* The host version and the reference of a scan by key. Without keys it is a plain scan. */
#ifndef WW_KERNELS_COMMON_HOST_SCAN_H
#define WW_KERNELS_COMMON_HOST_SCAN_H

#include <warpwatch/scan_by_key.h>

#include "kernels/common/host_protocols.h"

/* A total counts the runs that start in the tile, and combines the values from the last start on.
 */
ww_total ww_host_scan_count(const void *scan_by_key_args, const ww_host_tile *tile);
void ww_host_scan_emit(const void *scan_by_key_args, const ww_host_tile *tile);
void ww_host_scan_reference(const void *scan_by_key_args);

#endif
