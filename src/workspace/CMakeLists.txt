photofinish_add_module(workspace SOURCES cache.cpp cmake_cache.cpp cmake_model.cpp config.cpp placeholders.cpp
  program_glob.cpp side_folder.cpp
  build_failure.cpp build_place.cpp cache_entry.cpp cleaning.cpp compiler_cache.cpp side_building.cpp
  thresholds.cpp USES repo)
target_include_directories(photofinish_workspace SYSTEM PRIVATE ${PHOTOFINISH_TOML_INCLUDE_DIR})
photofinish_compile_alone(config.cpp)  # it configures toml++
