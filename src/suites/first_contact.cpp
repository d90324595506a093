#include "suites/first_contact.hpp"

#include "suites/library_trace.hpp"
#include "suites/linked_process.hpp"
#include "suites/stock/selection.hpp"
#include "support/format.hpp"
#include "support/mapped_file.hpp"
#include "support/python_script.hpp"

#include <pty.h>

#include <array>

namespace photofinish::suites {
namespace {
constexpr std::size_t most_answer_bytes = 256 << 20;
constexpr const char* transfer_usage = "photofinish-transfer (-F GLOB";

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

std::optional<program_kind> kind_by_help(const std::string& help) {
  const auto says = [&](const char* words) { return help.find(words) != std::string::npos; };
  if (says(protocol::help_opening)) return program_kind::linked;
  if (says(transfer_usage)) return program_kind::transfer;
  if (says("--benchmark_list_tests")) return program_kind::google_benchmark;
  if (says("--benchmark") && says("--axis")) return program_kind::nvbench;
  return std::nullopt;
}

/// Asks one side's program questions on its command line.
class interview {
 public:
  interview(const suite_spec& spec, side one, const conditions& under)
      : m_spec(&spec), m_side(one), m_under(&under) {}

  std::string help() {
    auto line = command_for(*m_spec, m_side, *m_under);
    line.arguments = without_selection(line.arguments);
    line.arguments.emplace_back("--help");
    const library_trace trace(*m_spec, m_side, line);
    auto reply = run(line, "starting");
    trace.vet();
    m_hangs_at_exit = reply.bad_end && reply.bad_end->timeout > 0;
    return std::move(reply.output);
  }

  answer list(const std::vector<std::string>& arguments) const {
    auto line = command_for(*m_spec, m_side, *m_under);
    line.arguments = arguments;
    return run(line, "listing its states");
  }

 private:
  /// Its standard output stays out of the log. That is a terminal, to which a program writes line
  /// by line: one that crashes or hangs at exit would never flush its answer to a file.
  answer run(command line, const char* doing) const {
    line.environment.insert({{"TERM", "dumb"}, {"PAGER", "cat"}});
    auto [ours, theirs] = raw_terminal();
    const auto log = open_for_appending(m_spec->logs[m_side]);
    const auto log_start = size_of(log);
    const double started = now();
    const double limit = step_deadline(*m_under);
    child_process program(with_interpreter(line), {.output = theirs.get(), .errors = log.get()});
    theirs = {};

    answer reply;
    double deadline = limit;
    std::array<char, 65536> chunk{};
    while (reply.output.size() < most_answer_bytes && wait_until_readable(ours.get(), deadline)) {
      const auto count = ::read(ours.get(), chunk.data(), chunk.size());
      if (count <= 0) break;
      reply.output.append(chunk.data(), static_cast<std::size_t>(count));
      if (m_hangs_at_exit || (reply.output.size() < chunk.size() && kind_by_help(reply.output))) {
        deadline = std::min(limit, now() + longest_exit_seconds);
      }
    }
    const auto status = program.wait_until(deadline);
    if (!status) {
      reply.bad_end = lateness(*m_under, name(m_side), doing, started);
    } else if (!status->succeeded()) {
      if (size_of(log) == log_start) write_all(log.get(), reply.output, m_spec->logs[m_side]);
      reply.bad_end = side_failure(describe_end(*status, m_spec->logs[m_side], log_start));
    }
    return reply;
  }

  const suite_spec* m_spec;
  side m_side;
  const conditions* m_under;
  bool m_hangs_at_exit = false;
};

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
                    "links no benchmark library",
                    "is photofinish-transfer"}[static_cast<std::size_t>(kind)];
}

std::optional<program_kind> kind_by_content(const fs::path& program) {
  const mapped_file file(program);
  const auto holds = [&](const char* text) { return file.bytes().find(text) != std::string::npos; };
  if (holds(protocol::socket_variable) ||
      (program.extension() == ".py" && holds("photofinish.bench")))
    return program_kind::linked;
  if (holds("libnvbench.so") || holds("--jsonlist-benches")) return program_kind::nvbench;
  if (holds("libbenchmark.so") || holds("benchmark_list_tests"))
    return program_kind::google_benchmark;
  if (holds(transfer_usage)) return program_kind::transfer;
  return std::nullopt;
}

first_contact meet(const suite_spec& spec, side one, const conditions& under) {
  const auto& program = spec.programs[one];
  if (!program) return {};
  interview asked(spec, one, under);
  const auto help = asked.help();
  auto kind = kind_by_help(help);
  // Its `main` may have a help text of its own.
  if (!kind) kind = kind_by_content(program->arguments.front());
  first_contact found;
  try {
    if (kind && kind != program_kind::linked) {
      found.kind = kind;
      const auto other = kind == program_kind::transfer ? transfer_benchmark : google_benchmark;
      found.stock = (kind == program_kind::nvbench ? stock_nvbench : other)(
          program->arguments, help, [&](const auto& arguments) { return asked.list(arguments); });
      found.catalog = found.stock->catalog();
    } else {
      list_linked(found, spec, one, under);
    }
  } catch (const side_failure& failure) {
    found.failure = failure;
  } catch (const bad_input& error) {
    if (!found.kind) throw;
    throw bad_input(formatted("suite {}, on {}: {}", spec.name, name(one), error.what()));
  }
  return found;
}
}  // namespace photofinish::suites
