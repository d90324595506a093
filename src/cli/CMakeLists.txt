photofinish_add_module(cli SOURCES flag.cpp help.cpp output.cpp parser.cpp program.cpp
  build_flags.cpp confirmation.cpp pull_request_flags.cpp race_flags.cpp resume_flag.cpp
  ab.cpp bisect.cpp calibrate.cpp ci.cpp clean.cpp comment.cpp compare.cpp doctor.cpp history.cpp
  init.cpp merge.cpp review.cpp show.cpp tune.cpp
  USES ab bisect ci review saved setup store tuner)
target_link_libraries(photofinish_cli PRIVATE CLI11::CLI11)

add_executable(photofinish main.cpp)
target_link_libraries(photofinish PRIVATE photofinish_cli)
