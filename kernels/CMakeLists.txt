ww_add_layer(runtime/device USES ww_core_base)
ww_add_layer(runtime/host USES ww_kernels_runtime_device)
ww_add_layer(runtime/cuda USES ww_kernels_runtime_device ww_core_cuda)
ww_add_layer(runtime/policy USES ww_kernels_runtime_device ww_core_policy)
ww_add_layer(common USES ww_kernels_runtime_host ww_kernels_runtime_cuda ww_kernels_runtime_policy)
ww_add_layer(cooperative USES ww_kernels_common)

# Each algorithm is a layer of its own, so that none can include another.
file(GLOB tunings CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} algorithms/*/tunings.json)
list(TRANSFORM tunings REPLACE "kernels/algorithms/(.*)/tunings.json" "\\1" OUTPUT_VARIABLE algorithms)
foreach(algorithm IN LISTS algorithms)
    ww_add_layer(algorithms/${algorithm} USES ww_kernels_common)
endforeach()

# ww_kernels joins the layers, and adds the three tables that the runtime looks things up in: the
# policy types, the shipped tunings and the device code that NVRTC compiles.
get_directory_property(layers BUILDSYSTEM_TARGETS)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE layer_objects)
add_library(ww_kernels STATIC algorithms.c ${layer_objects})
target_link_libraries(ww_kernels PUBLIC ${layers})
set(WW_KERNEL_OBJECTS $<TARGET_OBJECTS:ww_kernels> ${layer_objects} PARENT_SCOPE)

string(REGEX REPLACE "([^;]+);?" "X(\\1)" each_algorithm "${algorithms}")
set_source_files_properties(algorithms.c PROPERTIES COMPILE_DEFINITIONS WW_TUNED_FOLDERS=${each_algorithm})
ww_embed(ww_kernels ww_tuning_files ${PROJECT_SOURCE_DIR} ${tunings})

set(public ${PROJECT_SOURCE_DIR}/include/warpwatch)
file(GLOB_RECURSE device_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    *.cuh *.cu params.h delay.h portable.h tiles.h utility.h
    ${public}/choices.h ${public}/*.cuh ${public}/constants.h)
list(FILTER device_sources EXCLUDE REGEX /cub_)
ww_embed(ww_kernels ww_kernel_sources ${PROJECT_SOURCE_DIR} ${device_sources})

include(${PROJECT_SOURCE_DIR}/cmake/CubModule.cmake)
