# warpwatch_embed_text(TARGET FILE...) lets TARGET hold each file's text, such as a kernel's source:
#
#     static const char source[] = {
#     #include "kernel.cu.inc"
#     };
if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
    file(READ ${INPUT} hex HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters "${hex}")
    file(WRITE ${OUTPUT} "${characters}0\n")
    return()
endif()

function(warpwatch_embed_text target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}-texts)
    foreach(file IN LISTS ARGN)
        get_filename_component(path ${file} ABSOLUTE)
        get_filename_component(name ${file} NAME)
        add_custom_command(OUTPUT ${folder}/${name}.inc
            COMMAND ${CMAKE_COMMAND} -DINPUT=${path} -DOUTPUT=${folder}/${name}.inc
                    -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${path}
            VERBATIM)
        target_sources(${target} PRIVATE ${folder}/${name}.inc)
    endforeach()
    target_include_directories(${target} PRIVATE ${folder})
endfunction()
