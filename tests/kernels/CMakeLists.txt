file(GLOB cases CONFIGURE_DEPENDS *.c)
list(FILTER cases EXCLUDE REGEX "/test_[^/]*$")
add_library(ww_kernel_cases STATIC ${cases})
target_link_libraries(ww_kernel_cases PUBLIC ww_test_support ww_kernels)
warpwatch_embed_text(ww_kernel_cases coop_steps.h coop_kernel.cu)

ww_add_tests(ww_kernel_cases ww_shim)

# These spend their time inside NVRTC, where the sanitizers see nothing.
set_tests_properties(kernels.variants kernels.coop_nvrtc PROPERTIES DISABLED ${WW_SANITIZE})

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/stand_ins)
add_library(driver MODULE stand_ins/driver.c stand_ins/unsupported.c)
target_include_directories(driver PRIVATE ${PROJECT_SOURCE_DIR}/include)
foreach(major 12 13)
    add_library(nvrtc${major} MODULE stand_ins/nvrtc.c)
    target_compile_definitions(nvrtc${major} PRIVATE MAJOR=${major})
endforeach()
target_compile_definitions(kernels.toolkit PRIVATE STAND_INS="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
add_dependencies(kernels.toolkit driver nvrtc12 nvrtc13)
