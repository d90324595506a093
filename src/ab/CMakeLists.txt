photofinish_add_module(ab SOURCES ab.cpp calibrate.cpp contenders.cpp from_repository.cpp
  results_folder.cpp
  USES race report workspace)
