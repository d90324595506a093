#pragma once

#include <nvbench/option_parser.cuh>

#include <exception>
#include <string>
#include <vector>

namespace nvbench::detail {
void main_print_preamble(option_parser& parser);
void main_run_benchmarks(option_parser& parser);
void main_finalize();

/// Prints the exception being handled, and returns the exit status for it.
int main_report_exception();

/// 1 if a state failed or the machine could run none, else 0.
int main_exit_status();

/// `NVBENCH_MAIN` with no hooks.
int standard_main(int argc, char** argv);
}  // namespace nvbench::detail

// Hooks, in the order in which they run. Define one before including this header, or #undef and
// define it before NVBENCH_MAIN. A hook may declare variables: those of INITIALIZE_CUSTOM_POST
// are destroyed before the device is reset, and those of INITIALIZE_CUSTOM_PRE after.
#ifndef NVBENCH_MAIN_INITIALIZE_CUSTOM_PRE
#define NVBENCH_MAIN_INITIALIZE_CUSTOM_PRE(argc, argv)
#endif
#ifndef NVBENCH_MAIN_INITIALIZE_CUSTOM_POST
#define NVBENCH_MAIN_INITIALIZE_CUSTOM_POST(argc, argv)
#endif
#ifndef NVBENCH_MAIN_CUSTOM_ARGC_ARGV_HANDLER
#define NVBENCH_MAIN_CUSTOM_ARGC_ARGV_HANDLER(argc, argv)
#endif
#ifndef NVBENCH_MAIN_CUSTOM_ARGS_HANDLER
#define NVBENCH_MAIN_CUSTOM_ARGS_HANDLER(args)
#endif
#ifndef NVBENCH_MAIN_PARSE_CUSTOM_PRE
#define NVBENCH_MAIN_PARSE_CUSTOM_PRE(parser, args)
#endif
#ifndef NVBENCH_MAIN_PARSE_CUSTOM_POST
#define NVBENCH_MAIN_PARSE_CUSTOM_POST(parser)
#endif
#ifndef NVBENCH_MAIN_FINALIZE_CUSTOM_PRE
#define NVBENCH_MAIN_FINALIZE_CUSTOM_PRE()
#endif
#ifndef NVBENCH_MAIN_FINALIZE_CUSTOM_POST
#define NVBENCH_MAIN_FINALIZE_CUSTOM_POST()
#endif
#ifndef NVBENCH_MAIN_CATCH_EXCEPTIONS_CUSTOM
#define NVBENCH_MAIN_CATCH_EXCEPTIONS_CUSTOM
#endif

// Stages, each of which can be replaced in the same way. FINALIZE closes INITIALIZE's two scopes.
// clang-format off
#ifndef NVBENCH_MAIN_INITIALIZE
#define NVBENCH_MAIN_INITIALIZE(argc, argv) \
  { NVBENCH_MAIN_INITIALIZE_CUSTOM_PRE(argc, argv); \
  { NVBENCH_MAIN_INITIALIZE_CUSTOM_POST(argc, argv);
#endif

#ifndef NVBENCH_MAIN_PARSE
#define NVBENCH_MAIN_PARSE(argc, argv) \
  NVBENCH_MAIN_CUSTOM_ARGC_ARGV_HANDLER(argc, argv); \
  std::vector<std::string> args((argv), (argv) + (argc)); \
  NVBENCH_MAIN_CUSTOM_ARGS_HANDLER(args); \
  ::nvbench::option_parser parser; \
  NVBENCH_MAIN_PARSE_CUSTOM_PRE(parser, args); \
  parser.parse(args); \
  NVBENCH_MAIN_PARSE_CUSTOM_POST(parser);
#endif

#ifndef NVBENCH_MAIN_PRINT_PREAMBLE
#define NVBENCH_MAIN_PRINT_PREAMBLE(parser) \
  ::nvbench::detail::main_print_preamble(parser);
#endif

#ifndef NVBENCH_MAIN_RUN_BENCHMARKS
#define NVBENCH_MAIN_RUN_BENCHMARKS(parser) \
  ::nvbench::detail::main_run_benchmarks(parser);
#endif

#ifndef NVBENCH_MAIN_PRINT_EPILOGUE
#define NVBENCH_MAIN_PRINT_EPILOGUE(parser) \
  (parser).get_printer().print_log_epilogue();
#endif

#ifndef NVBENCH_MAIN_PRINT_RESULTS
#define NVBENCH_MAIN_PRINT_RESULTS(parser) \
  (parser).get_printer().print_benchmark_results((parser).get_benchmarks());
#endif

#ifndef NVBENCH_MAIN_FINALIZE
#define NVBENCH_MAIN_FINALIZE() \
  NVBENCH_MAIN_FINALIZE_CUSTOM_PRE(); } \
  ::nvbench::detail::main_finalize(); \
  NVBENCH_MAIN_FINALIZE_CUSTOM_POST(); }
#endif

#ifndef NVBENCH_MAIN_CATCH_EXCEPTIONS
#define NVBENCH_MAIN_CATCH_EXCEPTIONS \
  catch (...) { return ::nvbench::detail::main_report_exception(); }
#endif

#ifndef NVBENCH_MAIN_BODY
#define NVBENCH_MAIN_BODY(argc, argv) \
  NVBENCH_MAIN_INITIALIZE(argc, argv); \
  { \
    NVBENCH_MAIN_PARSE(argc, argv); \
    NVBENCH_MAIN_PRINT_PREAMBLE(parser); \
    NVBENCH_MAIN_RUN_BENCHMARKS(parser); \
    NVBENCH_MAIN_PRINT_EPILOGUE(parser); \
    NVBENCH_MAIN_PRINT_RESULTS(parser); \
  } \
  NVBENCH_MAIN_FINALIZE(); \
  return ::nvbench::detail::main_exit_status();
#endif

#ifndef NVBENCH_MAIN
#define NVBENCH_MAIN \
  int main(int argc, char** argv) { \
    try { NVBENCH_MAIN_BODY(argc, argv); } \
    NVBENCH_MAIN_CATCH_EXCEPTIONS_CUSTOM \
    NVBENCH_MAIN_CATCH_EXCEPTIONS \
  }
#endif
// clang-format on
