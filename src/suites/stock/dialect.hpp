#pragma once

#include "protocol/messages.hpp"
#include "results/result_file.hpp"
#include "suites/launcher.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace photofinish::suites {
using positions = std::vector<std::size_t>;

/// How to work one build of a program that links another benchmark library, by its command line.
class dialect {
 public:
  virtual ~dialect() = default;

  /// The states that the user's arguments select. Everything below takes positions among them.
  virtual const protocol::catalog& catalog() const = 0;

  /// A whole command line that measures these states briefly, and saves them to `results`.
  virtual std::vector<std::string> arguments_for(const positions& states,
                                                 const fs::path& results) const = 0;

  /// What the results call each of `states`, where a name is registered twice.
  virtual std::vector<results::state_id> saved_as(const positions& states) const = 0;

  /// Which of `states` was running when the program stopped, going by what it had printed.
  virtual std::optional<std::size_t> suspect(const positions& states,
                                             const std::string& output) const = 0;

  /// Whether it said that it has none of the states that it was asked for.
  virtual bool found_nothing(const std::string& /*output*/) const { return false; }

  /// Whether every process runs every state, so that a failure cannot be traced to one.
  virtual bool fails_as_a_whole() const { return false; }
};

struct answer {
  std::string output;
  /// How it ended, if not well. One that fails only at exit has answered all the same.
  std::optional<side_failure> bad_end;
};

/// Runs the program with this command line.
using ask_program = std::function<answer(const std::vector<std::string>& arguments)>;

/// `arguments` is the user's whole command line, and `help` what the program printed for `--help`.
/// @throws bad_input if the arguments ask for what the program lacks; side_failure.
std::unique_ptr<dialect> stock_nvbench(const std::vector<std::string>& arguments,
                                       const std::string& help, const ask_program& ask);
std::unique_ptr<dialect> google_benchmark(const std::vector<std::string>& arguments,
                                          const std::string& help, const ask_program& ask);
std::unique_ptr<dialect> transfer_benchmark(const std::vector<std::string>& arguments,
                                            const std::string& help, const ask_program& ask);

/// Google Benchmark's "copy/8/size:64/real_time" as the benchmark "copy/real_time" with two axes.
results::state_id with_arguments_as_axes(const results::state_id& id);
}  // namespace photofinish::suites
