photofinish_add_module(ab USES race report workspace SOURCES
  ab.cpp
  builds.cpp
  calibrate.cpp
  change.cpp
  comment.cpp
  contenders.cpp
  from_repository.cpp
  governing_config.cpp
  pull_request.cpp
  results_folder.cpp
  suite_choice.cpp
  vetting.cpp)
