# ww_add_layer(FOLDER [USES TARGET...]) builds the C files in FOLDER and below it as a static library.
# The target is named after the path: core/base becomes ww_core_base.
#
# Headers are included by their path from the top of the source tree, but that folder is on no include
# path. Each layer instead exports a folder that holds one link, to itself. A file can therefore
# include only its own layer and those that it USES, and any other include fails to compile.
function(ww_add_layer folder)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" USES)
    get_filename_component(folder ${folder} ABSOLUTE)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${folder})
    string(REPLACE / _ target ww_${path})

    set(view ${PROJECT_BINARY_DIR}/layers/${target})
    get_filename_component(parent ${view}/${path} DIRECTORY)
    file(MAKE_DIRECTORY ${parent})
    file(CREATE_LINK ${folder} ${view}/${path} SYMBOLIC)

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} PUBLIC ${view} ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(${target} PUBLIC ${layer_USES})
endfunction()
