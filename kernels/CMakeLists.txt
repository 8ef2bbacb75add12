file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(ww_kernels STATIC ${sources})
target_link_libraries(ww_kernels PUBLIC ww_core ${CMAKE_DL_LIBS})

file(GLOB device_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    */*.cuh */*.cu */params.h common/delay.h common/portable.h common/tiles.h
    runtime/utility.h ${PROJECT_SOURCE_DIR}/include/warpwatch/choices.h
    ${PROJECT_SOURCE_DIR}/include/warpwatch/*.cuh ${PROJECT_SOURCE_DIR}/include/warpwatch/cooperative/*)
list(FILTER device_sources EXCLUDE REGEX /cub_)
ww_embed(ww_kernels ww_kernel_sources ${PROJECT_SOURCE_DIR} ${device_sources})

file(GLOB tunings CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} */tunings.json)
ww_embed(ww_kernels ww_tuning_files ${PROJECT_SOURCE_DIR} ${tunings})
string(REGEX REPLACE "kernels/([^/]+)/tunings.json;?" "X(\\1)" tuned_folders "${tunings}")
set_source_files_properties(algorithms.c PROPERTIES COMPILE_DEFINITIONS WW_TUNED_FOLDERS=${tuned_folders})

include(${PROJECT_SOURCE_DIR}/cmake/CubModule.cmake)
