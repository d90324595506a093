include(CMakePackageConfigHelpers)

if(PHOTOFINISH_BUILD_PROGRAM)
  install(TARGETS photofinish)
  install(DIRECTORY skills DESTINATION ${CMAKE_INSTALL_DATADIR}/photofinish)
  # The program writes these, so a cross build has none.
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/man/ TYPE MAN OPTIONAL)
  foreach(shell bash-completion zsh fish)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/share/${shell} TYPE DATA OPTIONAL)
  endforeach()
endif()

if(PHOTOFINISH_HAS_HARNESS)
  set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/photofinish)
  install(TARGETS nvbench nvbench_main EXPORT photofinish)
  if(NVBench_ENABLE_EXECUTABLES)
    install(TARGETS nvbench_ctl EXPORT photofinish)
  endif()
  install(DIRECTORY include/nvbench TYPE INCLUDE)
  install(EXPORT photofinish NAMESPACE nvbench:: FILE photofinish-targets.cmake
    DESTINATION ${package_dir})
  write_basic_package_version_file(photofinish-config-version.cmake COMPATIBILITY AnyNewerVersion)
  install(FILES cmake/photofinish-config.cmake
    ${PROJECT_BINARY_DIR}/photofinish-config-version.cmake DESTINATION ${package_dir})

  if(PHOTOFINISH_BUILD_KERNELS)
    install(TARGETS photofinish_primitives photofinish_string_search EXPORT photofinish-kernels)
    install(DIRECTORY include/photofinish TYPE INCLUDE)
    install(EXPORT photofinish-kernels NAMESPACE photofinish:: DESTINATION ${package_dir})
  endif()

  write_basic_package_version_file(NVBenchConfigVersion.cmake VERSION 0.1.0
    COMPATIBILITY AnyNewerVersion)
  install(FILES cmake/NVBenchConfig.cmake ${PROJECT_BINARY_DIR}/NVBenchConfigVersion.cmake
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/nvbench)
endif()
