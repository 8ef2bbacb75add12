add_library(ww_shim STATIC fibers.c shim_device.c stacks.c)
set_source_files_properties(stacks.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=address)
target_link_libraries(ww_shim PUBLIC ww_kernels)
target_compile_definitions(ww_shim PRIVATE SHIM_COMPILER="${CMAKE_CXX_COMPILER}"
    SHIM_INCLUDE="${PROJECT_SOURCE_DIR}" SHIM_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
