#include "suites/launcher.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace photofinish::suites {
namespace {
/// The bytes that the kernel puts on the new stack, apart from those the sides have in common.
std::size_t footprint(const std::optional<command>& program) {
  if (!program) return 0;
  std::size_t bytes = program->arguments.front().size();  // the path is there twice
  for (const auto& argument : program->arguments) bytes += argument.size() + 1;
  for (const auto& [name, value] : program->environment) {
    if (value) bytes += name.size() + value->size() + 2;
  }
  return bytes;
}
}  // namespace

results::side_round side_failure::as_result() const {
  return {.ending = {.status = results::state_status::failed, .reason = what()},
          .timed_out = timeout > 0,
          .longest_step = timeout};
}

command command_for(const suite_spec& spec, side one, const conditions& under) {
  const auto own = footprint(spec.programs[one]);
  const auto larger = std::max(own, footprint(spec.programs[other(one)]));
  command program = spec.programs[one].value_or(command{});
  program.environment["PHOTOFINISH_PADDING"] = std::string(larger - own, '.');
  if (!program.directory.empty()) program.environment["PWD"] = program.directory;
  // A suite's own settings win, so that it can ask for several GPUs.
  program.environment.insert(under.environment.begin(), under.environment.end());
  return program;
}

double step_deadline(const conditions& under) {
  return std::min(now() + under.timeout, under.budget_end);
}

side_failure lateness(const conditions& under, const std::string& who, const std::string& doing,
                      double since) {
  if (now() >= under.budget_end) {
    if (const double silence = now() - since; silence > 0.5) {
      under.note(
          formatted("When the budget ran out, {} had spent {} {}. If that is a hang, a shorter "
                    "--timeout lets the race go past it.",
                    who, format_duration(silence), doing));
    }
    throw out_of_budget();
  }
  return {formatted("hung while {}, and timed out after {} (see --timeout)", doing,
                    format_duration(under.timeout)),
          under.timeout};
}

std::string describe_end(const exit_status& status, const fs::path& log, std::size_t log_start) {
  const auto last_words = fs::file_size(log) > log_start ? log_tail(log, 1) : "";
  // The harness's own line for the state says nothing new.
  if (last_words.empty() || trimmed(last_words).starts_with("Run: ")) return status.describe();
  return formatted("{} after printing \"{}\"", status.describe(),
                   shortened(trimmed(last_words), 200));
}

void note_bad_exit(const suite_spec& spec, side one, const std::optional<exit_status>& status,
                   const conditions& under) {
  if (status ? status->succeeded() : now() >= under.budget_end) return;
  under.note(formatted("Suite {}, on {}: it {} at exit, after complete results{}.", spec.name,
                       name(one), status ? status->describe() : "hung",
                       status ? "" : ", and was stopped"));
}

bool ran_out_of_memory(const results::state_ending& ending) {
  return ending.status == results::state_status::failed &&
         contains_any(lower_case(ending.reason), {"out of memory", "out_of_memory", "bad_alloc"});
}

std::size_t size_of(const descriptor& log) {
  return static_cast<std::size_t>(::lseek(log.get(), 0, SEEK_END));
}
}  // namespace photofinish::suites
