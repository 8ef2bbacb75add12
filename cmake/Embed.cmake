# ww_embed(TARGET SYMBOL BASE FILE...) compiles files into TARGET as the table
# `const ww_embedded SYMBOL[]` (core/base/embed.h). Each is named by its path below BASE.
function(ww_embed target symbol base)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbedded.cmake)
    list(TRANSFORM ARGN PREPEND ${base}/ OUTPUT_VARIABLE paths)
    add_custom_command(OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DSYMBOL=${symbol} -DBASE=${base}
                "-DFILES=${ARGN}" -P ${script}
        DEPENDS ${paths} ${script}
        COMMENT "Embedding ${symbol}"
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()
