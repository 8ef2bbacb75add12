/* Machine code as text, through NVIDIA's nvdisasm. */
#ifndef WW_SERVER_JUDGE_KERNELS_DISASSEMBLE_H
#define WW_SERVER_JUDGE_KERNELS_DISASSEMBLE_H

#include "core/base/json.h"

/* Appends the instructions of an entry of `machine_code`, without their addresses and without NOPs.
 * Fails as WW_ERR_UNSUPPORTED where nvdisasm is not installed. */
int ww_disassemble(const json_t *code, ww_strings *instructions, ww_err *err);

#endif
