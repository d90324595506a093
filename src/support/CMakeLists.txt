photofinish_add_module(support SOURCES
  axis_spec.cpp cpu.cpp files.cpp format.cpp keeper.cpp pattern.cpp process.cpp progress.cpp table.cpp text.cpp
  units.cpp version.cpp wait.cpp)
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS PHOTOFINISH_VERSION="${PROJECT_VERSION}")
photofinish_compile_alone(format.cpp)  # it configures fmt
