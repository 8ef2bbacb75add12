/* What the files of three_way_partition share. */
#ifndef WW_KERNELS_ALGORITHMS_THREE_WAY_PARTITION_PARTITION_H
#define WW_KERNELS_ALGORITHMS_THREE_WAY_PARTITION_PARTITION_H

#include <warpwatch/three_way_partition.h>

#include "kernels/common/host_protocols.h"

/* Calls X(relation, C's operator, extra) for every relation but WW_CUSTOM. */
#define WW_EACH_RELATION(X, extra)                                                                 \
    X(WW_LESS, <, extra)                                                                           \
    X(WW_LESS_OR_EQUAL, <=, extra)                                                                 \
    X(WW_GREATER, >, extra)                                                                        \
    X(WW_GREATER_OR_EQUAL, >=, extra)                                                              \
    X(WW_EQUAL, ==, extra)                                                                         \
    X(WW_NOT_EQUAL, !=, extra)

/* The type, and the predicates in the form that a GPU or the host needs. */
int ww_partition_check_problem(const ww_three_way_partition_args *args, bool on_gpu, ww_err *err);

/* Those, and the pointers. */
int ww_partition_check_args(const ww_three_way_partition_args *args, bool on_gpu, ww_err *err);

ww_host_work ww_partition_host_work(const ww_three_way_partition_args *args);

#endif
