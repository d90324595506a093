photofinish_add_module(compare SOURCES calibration.cpp comparison.cpp state_tally.cpp
  USES results stats)
