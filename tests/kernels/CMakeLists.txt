file(GLOB cases CONFIGURE_DEPENDS *.c)
list(FILTER cases EXCLUDE REGEX "/test_[^/]*$")
add_library(ww_kernel_cases STATIC ${cases})
target_link_libraries(ww_kernel_cases PUBLIC ww_test_support ww_kernels)
warpwatch_embed_text(ww_kernel_cases coop_steps.h coop_kernel.cu)

ww_add_tests(ww_kernel_cases ww_shim)

# These spend their time inside NVRTC, where the sanitizers see nothing.
set_tests_properties(kernels.variants kernels.coop_nvrtc PROPERTIES DISABLED ${WW_SANITIZE})
