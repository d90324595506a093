#include <nvbench/option_parser.cuh>

#include "harness/isolation/supervisor.hpp"
#include "harness/options/flags.hpp"
#include "harness/options/run_request.hpp"
#include "harness/run/race_side.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cstdlib>
#include <ranges>

namespace photofinish::harness {
namespace {
// Only a program with our command line links this file, and so gets a supervisor. 101 is the
// earliest priority that a program may use; glibc hands constructors the arguments of main.
[[gnu::constructor(101)]] void start_supervisor(int argc, char** argv) {
  supervise_if_possible(argc, argv);
}

const flag& find_flag(const std::vector<flag>& flags, const std::string& word) {
  std::vector<std::string> names;
  // From the end, so that a program's own criterion keeps a name that a later release also uses.
  for (const auto& known : flags | std::views::reverse) {
    if (std::ranges::find(known.names, word) != known.names.end()) return known;
    names.insert(names.end(), known.names.begin(), known.names.end());
  }
  throw bad_input(not_among("flag", word, names) + " See --help.");
}

command_line read_flags(const std::vector<std::string>& args) {
  const auto flags = all_flags();
  command_line line;
  if (!args.empty()) line.program = args[0];
  for (std::size_t next = 1; next < args.size() && !line.answer;) {
    const auto& word = args[next++];
    const auto& known = find_flag(flags, word);
    if (known.value_name.empty()) {
      known.apply(line, word, "");
      continue;
    }
    if (next == args.size()) throw bad_input(formatted("{} needs a {}", word, known.value_name));
    const auto& value = args[next++];
    known.apply(line, shell_line({word, value}), value);
  }
  return line;
}

void fill(nvbench::detail::run_request& request) {
  const command_line line = read_flags(request.args);
  if (line.answer || !line.device_changes.empty()) {
    if (is_racing()) throw bad_input("a flag such as --help or --list leaves nothing to race");
    const auto print = [](const std::string& text) {
      write_all(STDOUT_FILENO, text, "the standard output");
    };
    if (line.answer) {
      print(*line.answer);
    } else {
      for (const auto& change : line.device_changes) print(change());
    }
    std::exit(0);
  }
  request.benchmarks = line.benchmarks.resolve(is_racing() ? &request.unmatched : nullptr);
  if (is_racing()) {
    request.printer.open_log_only();
    enter_race(request);
  } else {
    request.printer.open(line.outputs, request.args, request.benchmarks);
  }
}
}  // namespace
}  // namespace photofinish::harness

namespace nvbench {
namespace harness = photofinish::harness;

option_parser::option_parser() : m_request(std::make_unique<detail::run_request>()) {}
option_parser::~option_parser() = default;

void option_parser::parse(std::vector<std::string> args) {
  m_request->args = std::move(args);
  try {
    harness::fill(*m_request);
  } catch (const photofinish::bad_input& error) {
    if (harness::is_racing()) harness::refuse_race(error.what());
    throw;
  }
}

void option_parser::parse(int argc, const char* const* argv) {
  parse(std::vector<std::string>(argv, argv + argc));
}

benchmark_vector& option_parser::get_benchmarks() { return m_request->benchmarks; }
const std::vector<std::string>& option_parser::get_args() const { return m_request->args; }
printer_base& option_parser::get_printer() { return m_request->printer; }
}  // namespace nvbench
