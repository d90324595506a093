option(PHOTOFINISH_PYTHON_INT32_ONLY "Build Python's sort and difference for one type of twelve" OFF)

# The wheel's install prefix is a folder of the package.
set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
if(NOT PHOTOFINISH_HAS_HARNESS)
  install(FILES without_cuda.py DESTINATION ../bench RENAME _native.py ${in_wheel})
  install(FILES without_cuda.py DESTINATION ../kernels RENAME _kernels.py ${in_wheel})
  return()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

function(add_extension name package)
  nanobind_add_module(${name} NB_SUPPRESS_WARNINGS ${ARGN})
  photofinish_compile_as_one(${name})
  # PyTorch and CuPy bring CUDA runtimes of their own, which must not meet ours.
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
  nanobind_add_stub(${name}_stub MODULE ${name} OUTPUT ${name}.pyi
    PYTHON_PATH $<TARGET_FILE_DIR:${name}> DEPENDS ${name})
  install(TARGETS ${name} LIBRARY DESTINATION ../${package} ${in_wheel})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pyi DESTINATION ../${package} ${in_wheel})
endfunction()

add_extension(_native bench
  native/benchmark.cpp native/duel.cpp native/module.cpp native/running.cpp native/state.cpp)
target_include_directories(_native PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(_native PRIVATE nvbench::nvbench photofinish_stats)

add_library(typed_kernels STATIC kernels/typed.cu)
target_link_libraries(typed_kernels PRIVATE photofinish::primitives)
target_compile_options(typed_kernels PRIVATE --threads=0)
set_target_properties(typed_kernels PROPERTIES CUDA_ARCHITECTURES "${PHOTOFINISH_CUDA_ARCHITECTURES}")
if(PHOTOFINISH_PYTHON_INT32_ONLY)
  target_compile_definitions(typed_kernels PRIVATE PHOTOFINISH_PYTHON_INT32_ONLY)
  set_target_properties(typed_kernels PROPERTIES CUDA_ARCHITECTURES "75-virtual;90-real")
endif()

add_extension(_kernels kernels kernels/module.cpp)
target_link_libraries(_kernels PRIVATE photofinish::string_search typed_kernels)
