add_subdirectory(support)
add_subdirectory(results)
add_subdirectory(protocol)
add_subdirectory(nvml)

if(PHOTOFINISH_HAS_HARNESS)
  add_subdirectory(device)
  add_subdirectory(harness)
endif()

if(PHOTOFINISH_BUILD_PROGRAM)
  foreach(module stats formats compare report saved repo store workspace audit suites race
      dispatch ab bisect tune tuner setup review ci cli)
    add_subdirectory(${module})
  endforeach()
  photofinish_share_headers(stats formats compare report saved audit suites race)
  photofinish_build_quickly(repo store workspace dispatch setup ab bisect tuner review ci cli)
  # The linker keeps the first copy of a template that it meets. An unoptimised module's copy of the
  # JSON parser would make reading a saved comparison three times as slow.
  target_link_libraries(photofinish PRIVATE $<TARGET_OBJECTS:photofinish_report>)
endif()
