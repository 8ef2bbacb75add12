# Each fuzz_NAME.c here defines LLVMFuzzerTestOneInput and becomes the program fuzz.NAME. Without
# WW_FUZZ it is only compiled, so that it keeps up with the code.
file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS sources)
    string(REGEX REPLACE ".*/fuzz_(.*)\\.c$" "fuzz.\\1" name ${source})
    if(WW_FUZZ)
        add_executable(${name} ${source})
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(${name} OBJECT ${source})
    endif()
    target_link_libraries(${name} PRIVATE ww_test_support ww_server_cli)
endforeach()
