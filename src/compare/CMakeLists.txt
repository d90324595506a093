photofinish_add_module(compare USES results stats SOURCES
  calibration.cpp comparison.cpp merge.cpp shard.cpp state_comparison.cpp state_tally.cpp
  files/compare_files.cpp files/estimate.cpp files/metric_choice.cpp files/rules.cpp
  files/state_verdict.cpp files/suite.cpp explanation.cpp shard_checks.cpp)
