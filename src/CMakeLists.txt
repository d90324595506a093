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
endif()
