photofinish_add_module(stats SOURCES
  blocks.cpp calibration.cpp distributions.cpp sequential_test.cpp tail.cpp)
target_include_directories(photofinish_stats SYSTEM PRIVATE ${PHOTOFINISH_BOOST_INCLUDE_DIR})
