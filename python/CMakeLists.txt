find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NB_SUPPRESS_WARNINGS
  native/benchmark.cpp native/duel.cpp native/module.cpp native/running.cpp native/state.cpp)
target_include_directories(_native PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(_native PRIVATE nvbench::nvbench photofinish_stats)
# PyTorch and CuPy bring CUDA runtimes of their own, which must not meet ours.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
photofinish_compile_as_one(_native)
nanobind_add_stub(native_stub MODULE _native OUTPUT _native.pyi
  PYTHON_PATH $<TARGET_FILE_DIR:_native> DEPENDS _native)

# The wheel's install prefix is a folder of the package.
install(TARGETS _native LIBRARY DESTINATION ../bench)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_native.pyi DESTINATION ../bench)
