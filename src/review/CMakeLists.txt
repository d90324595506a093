photofinish_add_module(review USES ab SOURCES report.cpp review.cpp reviewer.cpp
  benchmark/axes.cpp benchmark/launchers.cpp benchmark/libraries.cpp benchmark/program.cpp
  benchmark/registrations.cpp benchmark/rules.cpp benchmark/set_up.cpp benchmark/streams.cpp
  benchmark/timed_stream.cpp benchmark/timers.cpp benchmark/waits.cpp
  challenge/build_files.cpp challenge/challenge.cpp challenge/constructs.cpp challenge/interfaces.cpp
  checks/benchmarks.cpp checks/declarations.cpp checks/evidence.cpp checks/published.cpp
  checks/silences.cpp
  code/calls.cpp code/code.cpp code/declarations.cpp code/lexer.cpp code/preprocessor.cpp
  code/published.cpp
  gather/benchmark_sources.cpp gather/change.cpp gather/diff.cpp gather/edits.cpp gather/feed.cpp
  gather/guides.cpp gather/hub.cpp gather/range.cpp gather/references.cpp gather/roles.cpp
  gather/tree.cpp
  orient/contracts.cpp orient/order.cpp orient/suites.cpp
  views/code_scanning.cpp views/json.cpp views/layout.cpp views/outline.cpp)
