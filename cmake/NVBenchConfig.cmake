# Lets find_package(NVBench) find this harness.
include(${CMAKE_CURRENT_LIST_DIR}/../photofinish/photofinish-config.cmake)
