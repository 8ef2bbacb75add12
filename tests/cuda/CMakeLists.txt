# One library stands in for both the driver and CUPTI; see stand_in.c.
set(folder ${CMAKE_CURRENT_BINARY_DIR}/stand_in)
add_library(stand_in_gpu MODULE stand_in.c succeeding.c)
target_link_libraries(stand_in_gpu PRIVATE ww_core_cuda)
set_target_properties(stand_in_gpu PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${folder} OUTPUT_NAME cuda SUFFIX .so.580.1.2)
file(MAKE_DIRECTORY ${folder})
foreach(name libcuda.so.1 libcupti.so.13)
    file(CREATE_LINK libcuda.so.580.1.2 ${folder}/${name} SYMBOLIC)
endforeach()

add_executable(staged-harness staged_harness.c)
target_link_libraries(staged-harness PRIVATE warpwatch)

ww_add_tests(ww_kernels)
foreach(test cuda.recorder cuda.programs)
    target_compile_definitions(${test} PRIVATE STAND_IN="${folder}"
        PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
    add_dependencies(${test} stand_in_gpu)
endforeach()
add_dependencies(cuda.programs staged-harness staged-nvbench ww_program)
