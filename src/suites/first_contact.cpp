#include "suites/first_contact.hpp"

#include "suites/library_trace.hpp"
#include "suites/linked_process.hpp"
#include "suites/stock/selection.hpp"
#include "support/format.hpp"

#include <pty.h>

#include <array>

namespace photofinish::suites {
namespace {
constexpr std::size_t most_answer_bytes = 256 << 20;

/// The end to read, and the end to give a program.
std::pair<descriptor, descriptor> raw_terminal() {
  termios settings{};
  ::cfmakeraw(&settings);
  int ours = -1;
  int theirs = -1;
  if (::openpty(&ours, &theirs, nullptr, &settings, nullptr) != 0) {
    throw_errno("cannot open a pseudo-terminal");
  }
  return {descriptor(ours), descriptor(theirs)};
}

/// Its standard output, which stays out of the log. That is a terminal, to which a program writes
/// line by line: one that crashes or hangs at exit would never flush its answer to a file.
std::string answer_of(command line, const suite_spec& spec, side one, const char* doing,
                      const conditions& under) {
  line.environment.insert({{"TERM", "dumb"}, {"PAGER", "cat"}});
  auto [ours, theirs] = raw_terminal();
  const auto log = open_for_appending(spec.logs[one]);
  const auto log_start = size_of(log);
  const double started = now();
  const double deadline = step_deadline(under);
  child_process program(line, {.output = theirs.get(), .errors = log.get()});
  theirs = {};

  std::string text;
  std::array<char, 65536> chunk{};
  while (text.size() < most_answer_bytes && wait_until_readable(ours.get(), deadline)) {
    const auto count = ::read(ours.get(), chunk.data(), chunk.size());
    if (count <= 0) break;
    text.append(chunk.data(), static_cast<std::size_t>(count));
  }
  const auto status = program.wait_until(deadline);
  const bool refused = status && (status->code == 1 || status->start_error != 0);
  if ((!text.empty() && !refused) || (status && status->succeeded())) return text;
  if (!status) throw_late(under, name(one), doing, started);
  throw side_failure(describe_end(*status, spec.logs[one], log_start));
}

/// Empty if it gives none. Whatever is wrong with it then shows when it is next started.
std::string help_of(const suite_spec& spec, side one, const conditions& under) {
  auto line = command_for(spec, one, under);
  line.arguments = without_selection(line.arguments);
  line.arguments.emplace_back("--help");
  const library_trace trace(spec, one, line);
  std::string help;
  try {
    help = answer_of(line, spec, one, "starting", under);
  } catch (const side_failure&) {
    help.clear();
  }
  trace.vet();
  return help;
}

std::optional<program_kind> stock_kind(const std::string& help) {
  const auto says = [&](const char* words) { return help.find(words) != std::string::npos; };
  if (says("--benchmark_list_tests")) return program_kind::google_benchmark;
  if (says("--benchmark") && says("--axis") && !says(protocol::help_opening)) {
    return program_kind::nvbench;
  }
  return std::nullopt;
}

void list_stock(first_contact& found, const std::string& help, const suite_spec& spec, side one,
                const conditions& under) {
  auto line = command_for(spec, one, under);
  const auto arguments = line.arguments;
  const auto ask = [&](const std::vector<std::string>& words) {
    line.arguments = words;
    return answer_of(line, spec, one, "listing its states", under);
  };
  try {
    found.stock = (found.kind == program_kind::nvbench ? stock_nvbench : google_benchmark)(
        arguments, help, ask);
  } catch (const bad_input& error) {
    throw bad_input(formatted("suite {}, on {}: {}", spec.name, name(one), error.what()));
  }
  found.catalog = found.stock->catalog();
}

void list_linked(first_contact& found, const suite_spec& spec, side one, const conditions& under) {
  linked_process process(spec, one, under);
  found.catalog = process.greet();
  found.kind = found.catalog ? program_kind::linked : program_kind::plain;
  if (!found.catalog) return;
  process.ask_to_quit();
  process.await_exit();
}
}  // namespace

const char* describe(program_kind kind) {
  return std::array{"links the photofinish harness", "links NVBench", "links Google Benchmark",
                    "links no benchmark library"}[static_cast<std::size_t>(kind)];
}

first_contact meet(const suite_spec& spec, side one, const conditions& under) {
  if (!spec.programs[one]) return {};
  const auto help = help_of(spec, one, under);
  first_contact found{.kind = stock_kind(help)};
  try {
    if (found.kind) {
      list_stock(found, help, spec, one, under);
    } else {
      list_linked(found, spec, one, under);
    }
  } catch (const side_failure& failure) {
    found.failure = failure;
  }
  return found;
}
}  // namespace photofinish::suites
