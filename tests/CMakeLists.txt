enable_language(CXX)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
include_directories(${PROJECT_SOURCE_DIR}) # a test may include any layer

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(ww_test_support STATIC ${support})
target_link_libraries(ww_test_support PUBLIC ww_core_db PkgConfig::CMOCKA)

# GCC 12's leak checker can crash on the thread-local data of a library opened at run time.
set(sanitizer ASAN_OPTIONS=intercept_tls_get_addr=0)

# ww_add_tests(LIBRARY...) makes each test_NAME.c of the calling FOLDER the test FOLDER.NAME.
# A test finds the programs in $WW_BIN and the source tree in $WW_SOURCE; exit status 77 skips it.
function(ww_add_tests)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    file(GLOB sources CONFIGURE_DEPENDS test_*.c)
    foreach(source IN LISTS sources)
        string(REGEX REPLACE ".*/test_(.*)\\.c$" "${folder}.\\1" name ${source})
        add_executable(${name} ${source})
        target_link_libraries(${name} PRIVATE ww_test_support ${ARGN})
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES LABELS ${folder} SKIP_RETURN_CODE 77 TIMEOUT 600
            ENVIRONMENT "WW_BIN=${PROJECT_BINARY_DIR}/bin;WW_SOURCE=${PROJECT_SOURCE_DIR};${sanitizer}")
    endforeach()
endfunction()

add_subdirectory(core)
add_subdirectory(shim)
add_subdirectory(kernels)
add_subdirectory(bench)
add_subdirectory(gpu)
add_subdirectory(package)
if(WW_SERVER)
    add_subdirectory(server)
    add_subdirectory(ci)
    add_subdirectory(cuda)
    add_subdirectory(python)
    add_subdirectory(measure)
    add_subdirectory(fuzz)
endif()
