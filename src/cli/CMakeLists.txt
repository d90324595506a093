photofinish_add_module(cli SOURCES ab.cpp bisect.cpp calibrate.cpp ci.cpp compare.cpp confirmation.cpp doctor.cpp init.cpp
  merge.cpp output.cpp parser.cpp shared_flags.cpp show.cpp
  comment.cpp pull_request_flags.cpp resume_flag.cpp
  build_flags.cpp clean.cpp history.cpp tune.cpp review.cpp
  USES ab bisect ci review saved setup store tuner)
target_link_libraries(photofinish_cli PRIVATE CLI11::CLI11)

add_executable(photofinish main.cpp)
target_link_libraries(photofinish PRIVATE photofinish_cli)
