photofinish_add_module(audit USES workspace SOURCES
  build_settings.cpp
  command_line.cpp
  compile_flags.cpp
  elf_image.cpp
  explanation.cpp
  fatbin.cpp
  folder_fit.cpp
  libraries.cpp
  machine_code.cpp)
target_link_libraries(photofinish_audit PRIVATE ${CMAKE_DL_LIBS})
