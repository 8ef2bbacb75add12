pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.13)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET GLOBAL sqlite3>=3.37)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(ww_core STATIC ${sources})
target_include_directories(ww_core PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(ww_core PUBLIC PkgConfig::JANSSON PkgConfig::SQLITE Threads::Threads m)
ww_embed(ww_core ww_schema_files ${PROJECT_SOURCE_DIR} schema.sql)
