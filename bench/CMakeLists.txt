ww_add_layer(common USES ww_kernels ww_core_run)
ww_add_layer(worker USES ww_bench_common)
ww_add_layer(plan USES ww_bench_worker)
ww_add_layer(output USES ww_bench_plan ww_core_db)
ww_add_layer(sweep USES ww_bench_plan)
ww_add_layer(tune USES ww_bench_sweep ww_core_tune)

get_directory_property(layers BUILDSYSTEM_TARGETS)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE layer_objects)
add_library(ww_bench STATIC harness.c)
target_link_libraries(ww_bench PUBLIC ${layers})

# libwarpwatch: the harness and the kernels, exporting only what include/warpwatch declares.
add_library(warpwatch SHARED)
add_library(warpwatch::warpwatch ALIAS warpwatch)
target_sources(warpwatch PRIVATE $<TARGET_OBJECTS:ww_bench> ${layer_objects} ${WW_KERNEL_OBJECTS})
target_link_libraries(warpwatch PRIVATE ww_core_db ww_core_cuda ww_core_tune)
target_include_directories(warpwatch PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Raise this in a release that changes a public struct or signature.
set_target_properties(warpwatch PROPERTIES SOVERSION 1)

file(GLOB suites CONFIGURE_DEPENDS suites/*.c)
add_executable(warpwatch-bench ${suites})
target_link_libraries(warpwatch-bench PRIVATE warpwatch Threads::Threads)
file(GLOB inputs CONFIGURE_DEPENDS suites/*_input.h)
warpwatch_embed_text(warpwatch-bench ${inputs})
