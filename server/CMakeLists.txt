pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET GLOBAL libmicrohttpd>=0.9.75)
pkg_check_modules(CURL REQUIRED IMPORTED_TARGET GLOBAL libcurl>=7.66)
include(${PROJECT_SOURCE_DIR}/cmake/Dashboard.cmake)

ww_add_layer(formats USES ww_core_run)
ww_add_layer(store USES ww_core_db)

ww_add_layer(judge/detect USES ww_core_run)
ww_add_layer(judge/kernels USES ww_core_run)
ww_add_layer(judge/analysis USES ww_server_judge_detect ww_server_judge_kernels ww_server_store)
ww_add_layer(judge/reports USES ww_server_judge_analysis)
ww_add_layer(query USES ww_server_judge_analysis)

ww_add_layer(protocol USES ww_core_base)
ww_add_layer(client USES ww_server_protocol ww_server_judge_reports ww_server_query PkgConfig::CURL)

ww_add_layer(drive/program USES ww_server_formats)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(ww_server_drive_program PRIVATE WW_BIN_TO_LIB="${bin_to_lib}")
ww_add_layer(drive/ab USES ww_server_drive_program ww_server_client)
ww_add_layer(drive/variant USES ww_server_drive_program)
ww_add_layer(drive/tune USES ww_server_drive_variant ww_server_judge_reports ww_core_tune)
ww_add_layer(drive/night USES ww_server_drive_variant ww_server_client)

ww_add_layer(service/http USES ww_server_protocol PkgConfig::MICROHTTPD)
ww_add_layer(service/routes
    USES ww_server_service_http ww_server_judge_reports ww_server_query ww_server_formats)
ww_embed_dashboard(ww_server_service_routes)
ww_embed(ww_server_service_routes ww_openapi_files ${PROJECT_SOURCE_DIR}/docs openapi.json)
ww_add_layer(service/webhook USES ww_server_client)

ww_add_layer(cli
    USES ww_server_drive_ab ww_server_drive_night ww_server_drive_tune ww_server_service_routes
    ww_server_service_webhook)

add_executable(ww_program main.c)
set_target_properties(ww_program PROPERTIES OUTPUT_NAME warpwatch)
target_link_libraries(ww_program PRIVATE ww_server_cli)

# The CUDA driver loads this into users' programs, to record their kernels.
add_library(ww_inject MODULE drive/inject/inject.c)
set_target_properties(ww_inject PROPERTIES OUTPUT_NAME warpwatch-inject PREFIX "")
target_link_libraries(ww_inject PRIVATE ww_core_cuda)
add_dependencies(ww_program ww_inject)
