photofinish_add_module(ab USES race report workspace SOURCES
  ab.cpp
  builds.cpp
  calibrate.cpp
  change.cpp
  comment.cpp
  contenders.cpp
  from_repository.cpp
  glob_suites.cpp
  governing_config.cpp
  likeness.cpp
  pull_request.cpp
  ranking.cpp
  reach.cpp
  results_folder.cpp
  suite_choice.cpp
  touched_suites.cpp
  vetting.cpp)
