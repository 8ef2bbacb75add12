pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET GLOBAL libmicrohttpd>=0.9.75)
pkg_check_modules(CURL REQUIRED IMPORTED_TARGET GLOBAL libcurl>=7.66)
include(${PROJECT_SOURCE_DIR}/cmake/Dashboard.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(ww_server STATIC ${sources})
target_link_libraries(ww_server PUBLIC ww_core PkgConfig::MICROHTTPD PkgConfig::CURL)
ww_embed_dashboard(ww_server)
ww_embed(ww_server ww_openapi_files ${PROJECT_SOURCE_DIR}/docs openapi.json)

add_executable(ww_program main.c)
set_target_properties(ww_program PROPERTIES OUTPUT_NAME warpwatch)
target_link_libraries(ww_program PRIVATE ww_server)
