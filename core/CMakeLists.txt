pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.13)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET GLOBAL sqlite3>=3.37)
find_package(Iconv REQUIRED) # part of glibc, but conda has a library of its own

ww_add_layer(base USES PkgConfig::JANSSON Iconv::Iconv Threads::Threads m)
ww_add_layer(run USES ww_core_base)
ww_add_layer(policy USES ww_core_base)
ww_add_layer(tune USES ww_core_policy ww_core_run)
ww_add_layer(cuda USES ww_core_run ${CMAKE_DL_LIBS})
ww_add_layer(db USES ww_core_run PkgConfig::SQLITE)
ww_embed(ww_core_db ww_schema_files ${PROJECT_SOURCE_DIR} schema.sql)
