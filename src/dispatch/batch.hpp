#pragma once

#include "support/files.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

/// Runs a number of commands side by side, on this machine's GPUs or through Slurm, and runs the
/// lost ones again. It knows nothing of what they do.
namespace photofinish::dispatch {
inline constexpr std::size_t most_attempts = 3;

/// The running program, which is also its own worker.
inline fs::path own_program() { return fs::read_symlink("/proc/self/exe"); }

struct task {
  std::string name;  // for messages
  /// The command, which exits with 0 only once its whole result is in the folder that it is given.
  std::function<std::vector<std::string>(const fs::path& folder)> arguments;

  /// One for each attempt so far, so that no attempt can pass for another.
  std::vector<fs::path> folders;
  /// What became of each attempt that was lost. They complete "It ...".
  std::vector<std::string> losses;
  bool is_done = false;
  bool is_given_up = false;

  bool is_open() const { return !is_done && !is_given_up; }
};

/// The tasks and how far each has come, which stays true however their run ends.
class batch {
 public:
  using observer = std::function<void(const batch&)>;

  /// `meanwhile` is called now and then while they run.
  batch(std::vector<task> tasks, fs::path folder, observer meanwhile);

  const std::vector<task>& tasks() const { return m_tasks; }
  const fs::path& folder() const { return m_folder; }
  bool is_open() const;

  /// Takes up the attempts that an earlier batch of the same tasks left in the folder. A task that
  /// was done stays so if its last attempt `is_final`. The others get `most_attempts` more.
  void recall(const std::function<bool(const fs::path& attempt)>& is_final);
  /// Whether this attempt ran to its end. Whatever stops one may first spoil what it writes.
  static bool was_done(const fs::path& attempt);
  /// Those of the same task, the latest first.
  static std::vector<fs::path> attempts_before(const fs::path& attempt);

  /// Makes a fresh folder, and gives the command that fills it.
  std::vector<std::string> begin_attempt(std::size_t index);
  /// Where the output of the latest attempt belongs.
  fs::path log_of(std::size_t index) const;

  void finish(std::size_t index);
  /// The task stays open, unless that was its last attempt.
  void lose(std::size_t index, const std::string& how);
  void give_up(std::size_t index, const std::string& why);

  /// Shows what the tasks have printed since the last call, and calls `meanwhile`.
  void attend();

 private:
  fs::path next_folder(std::size_t index) const;
  void relay_output(std::size_t index);

  std::vector<task> m_tasks;
  fs::path m_folder;
  observer m_meanwhile;
  std::vector<std::optional<std::size_t>> m_relayed_bytes;  // once we have begun an attempt
};
}  // namespace photofinish::dispatch
