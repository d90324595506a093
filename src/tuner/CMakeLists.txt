photofinish_add_module(tuner USES audit dispatch race store tune SOURCES tuner.cpp tuning.cpp
  confirm/confirming.cpp confirm/nominees.cpp confirm/writing.cpp
  search/baseline.cpp search/first_builds.cpp search/grid.cpp search/recording.cpp search/runner.cpp
  search/scoreboard.cpp search/searching.cpp search/selection.cpp search/trials.cpp
  variants/recipe.cpp variants/shelf.cpp variants/sources.cpp variants/toolchain.cpp
  variants/workshop.cpp
  views/json.cpp views/text.cpp
  worker/attempt.cpp worker/crew.cpp worker/judging.cpp worker/orders.cpp worker/pipeline.cpp
  worker/survey.cpp worker/worker.cpp)
target_include_directories(photofinish_tuner SYSTEM PRIVATE ${PHOTOFINISH_SQLITE_INCLUDE_DIR})
