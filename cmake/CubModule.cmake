# Builds lib/warpwatch-cub.so, the `cub` peer, where there is an nvcc and a GPU to build it for.
set(WW_CCCL_INCLUDE "" CACHE PATH
    "The folder that holds cub/, thrust/ and cuda/; empty for the toolkit's own")
set(WW_CUB_ARCHITECTURES "" CACHE STRING
    "Compute capabilities to build the cub peer for, such as 80;90; empty for this machine's GPUs")
find_program(WW_NVCC nvcc HINTS $ENV{CUDA_HOME}/bin PATHS /usr/local/cuda/bin)

set(architectures ${WW_CUB_ARCHITECTURES})
if(NOT architectures)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
        OUTPUT_VARIABLE listing RESULT_VARIABLE failed ERROR_QUIET)
    if(NOT failed)
        string(REPLACE "." "" listing "${listing}")
        string(REGEX MATCHALL "[0-9]+" architectures "${listing}")
        list(REMOVE_DUPLICATES architectures)
    endif()
endif()
if(NOT WW_NVCC OR NOT architectures)
    message(STATUS "No cub peer: it needs nvcc, and a GPU or WW_CUB_ARCHITECTURES")
    return()
endif()

set(flags -std=c++17 -O3 -DNDEBUG -Xcompiler -fPIC
    -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/include)
foreach(architecture IN LISTS architectures)
    list(APPEND flags -gencode=arch=compute_${architecture},code=sm_${architecture})
endforeach()
foreach(folder IN LISTS WW_CCCL_INCLUDE)
    list(APPEND flags -I${folder})
endforeach()

file(GLOB_RECURSE cub_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/kernels
    ${PROJECT_SOURCE_DIR}/kernels/cub_*.cu)
set(cub_objects)
foreach(source IN LISTS cub_sources)
    string(MAKE_C_IDENTIFIER ${source} name)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
    add_custom_command(OUTPUT ${object}
        COMMAND ${WW_NVCC} ${flags} -MD -MF ${object}.d -c ${PROJECT_SOURCE_DIR}/kernels/${source} -o ${object}
        DEPENDS ${PROJECT_SOURCE_DIR}/kernels/${source}
        DEPFILE ${object}.d
        COMMENT "Building ${source} for ${architectures}"
        VERBATIM)
    list(APPEND cub_objects ${object})
endforeach()

set(module ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/warpwatch-cub.so)
add_custom_command(OUTPUT ${module}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
    COMMAND ${WW_NVCC} ${flags} -shared ${cub_objects} -o ${module}
    DEPENDS ${cub_objects}
    COMMENT "Linking the cub peer"
    VERBATIM)
add_custom_target(ww_cub_module ALL DEPENDS ${module})
