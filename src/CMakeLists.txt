add_subdirectory(support)
add_subdirectory(results)
add_subdirectory(protocol)

if(PHOTOFINISH_HAS_HARNESS)
  add_subdirectory(device)
  add_subdirectory(harness)
endif()

if(PHOTOFINISH_BUILD_PROGRAM)
  foreach(module stats nvml compare report repo workspace suites race ab cli)
    add_subdirectory(${module})
  endforeach()
endif()
