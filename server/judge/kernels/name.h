/* The name by which a kernel is shown, and is recognised from one commit to the next. */
#ifndef WW_SERVER_JUDGE_KERNELS_NAME_H
#define WW_SERVER_JUDGE_KERNELS_NAME_H

/* The function's own name, without the namespaces and template arguments that hold a library's
 * version and a policy's type. `name` may be mangled or demangled. The caller frees the result. */
char *ww_kernel_short_name(const char *name);

#endif
