# Shaped like a dataframe library: the kernels are in a shared library, and the benchmarks link
# NVBench itself, take a pool of memory at start, build their inputs on the host, and synchronise.
cmake_minimum_required(VERSION 3.25)
project(columns LANGUAGES CXX CUDA)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
find_package(CUDAToolkit REQUIRED)

add_library(columns SHARED src/columns.cu)
target_include_directories(columns PUBLIC include)
target_link_libraries(columns PUBLIC CUDA::cudart)
set_target_properties(columns PROPERTIES CUDA_ARCHITECTURES OFF CUDA_RUNTIME_LIBRARY Shared)
target_compile_options(columns PRIVATE -arch=native)

find_path(NVBENCH_HEADERS nvbench/nvbench.cuh REQUIRED)
find_library(NVBENCH_LIBRARY nvbench REQUIRED)
add_executable(COLUMNS_NVBENCH bench/columns_bench.cpp)
target_include_directories(COLUMNS_NVBENCH SYSTEM PRIVATE ${NVBENCH_HEADERS})
target_link_libraries(COLUMNS_NVBENCH PRIVATE columns ${NVBENCH_LIBRARY} ${CMAKE_DL_LIBS})
# NVBench's library needs the driver's, which the loader finds but the linker may not.
target_link_options(COLUMNS_NVBENCH PRIVATE LINKER:--allow-shlib-undefined)
