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

set(flags -std=c++17 -O3 -DNDEBUG -shared -Xcompiler -fPIC
    -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/include)
foreach(architecture IN LISTS architectures)
    list(APPEND flags -gencode=arch=compute_${architecture},code=sm_${architecture})
endforeach()
foreach(folder IN LISTS WW_CCCL_INCLUDE)
    list(APPEND flags -I${folder})
endforeach()

file(GLOB cub_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*/cub_*.cu)
file(GLOB public_headers ${PROJECT_SOURCE_DIR}/include/warpwatch/*.h)
set(module ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/warpwatch-cub.so)
add_custom_command(OUTPUT ${module}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
    COMMAND ${WW_NVCC} ${flags} ${cub_sources} -o ${module}
    DEPENDS ${cub_sources} ${public_headers}
    COMMENT "Building the cub peer for ${architectures}"
    VERBATIM)
add_custom_target(ww_cub_module ALL DEPENDS ${module})
