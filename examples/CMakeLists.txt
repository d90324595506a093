cmake_minimum_required(VERSION 3.25)
project(example LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
include_directories(include)

add_library(host_ops src/host_ops.cpp)
# Otherwise a change to one function moves the code after it, which really changes its speed.
target_compile_options(host_ops PRIVATE -falign-functions=1024)

# A plain command, which needs neither CUDA nor the harness.
add_executable(host_tool src/host_tool.cpp)
target_link_libraries(host_tool PRIVATE host_ops)

if(NOT TARGET nvbench::main)
  find_package(photofinish QUIET)
endif()
if(TARGET nvbench::main)
  add_executable(cpu_bench bench/cpu_bench.cpp)
  target_link_libraries(cpu_bench PRIVATE host_ops nvbench::main)

  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  enable_language(CUDA)
  add_library(kernels src/elementwise.cu src/reductions.cu src/series.cu src/transpose.cu)
  # Unlike CMake's own "native", nvcc's also builds on a machine with no GPU.
  set_target_properties(kernels PROPERTIES CUDA_ARCHITECTURES OFF)
  target_compile_options(kernels PRIVATE -arch=native)

  add_executable(gpu_bench bench/gpu_bench.cpp)
  target_link_libraries(gpu_bench PRIVATE kernels nvbench::main)
endif()
