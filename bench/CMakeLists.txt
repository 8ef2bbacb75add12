file(GLOB sources CONFIGURE_DEPENDS *.c output/*.c plan/*.c sweep/*.c tune/*.c worker/*.c)
add_library(ww_bench STATIC ${sources})
target_link_libraries(ww_bench PUBLIC ww_kernels ww_core_db)
target_include_directories(ww_bench PUBLIC ${PROJECT_SOURCE_DIR})

# libwarpwatch: the harness and the kernels, exporting only what include/warpwatch declares.
add_library(warpwatch SHARED)
add_library(warpwatch::warpwatch ALIAS warpwatch)
target_sources(warpwatch PRIVATE $<TARGET_OBJECTS:ww_bench> ${WW_KERNEL_OBJECTS})
target_link_libraries(warpwatch PRIVATE ww_core_db ${CMAKE_DL_LIBS})
target_include_directories(warpwatch PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Raise this in a release that changes a public struct or signature.
set_target_properties(warpwatch PROPERTIES SOVERSION 1)

file(GLOB suites CONFIGURE_DEPENDS suites/*.c)
add_executable(warpwatch-bench ${suites})
target_link_libraries(warpwatch-bench PRIVATE warpwatch Threads::Threads)
file(GLOB inputs CONFIGURE_DEPENDS suites/*_input.h)
warpwatch_embed_text(warpwatch-bench ${inputs})
