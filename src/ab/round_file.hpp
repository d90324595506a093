#pragma once

#include "race/round_log.hpp"
#include "support/files.hpp"

namespace photofinish::ab {
/// The rounds that one process has raced, or gone on from. The file only grows, a line at a time,
/// so a kill can cost no more than its last line. It is locked for as long as this object lives.
class round_file final : public race::round_log {
 public:
  static constexpr const char* name = "rounds.jsonl";

  /// Reads the one in `folder`, which may be new, and changes nothing in it.
  /// @throws bad_input if it is damaged, or its race is still running.
  explicit round_file(const fs::path& folder);

  static bool is_in_use(const fs::path& folder);

  /// Gives the folder `to` the rounds in `from`, whose writer may not have died yet. The states
  /// that failed are to be raced again, unless it `keeps_failures`.
  /// @throws bad_input if they are damaged.
  static void carry_over(const fs::path& from, const fs::path& to, bool keeps_failures);

  /// These are of what was read, not of what has been added since.
  bool had_rounds() const { return m_had_rounds; }
  /// Empty if they used no GPU.
  const std::string& gpu_model() const { return m_gpu_model; }

  void start_over();

  std::vector<race::logged_round> begin(const compare::shard_description& listed) override;
  void add(const race::logged_round& round) override;

 private:
  round_file() = default;
  void read(const fs::path& path);
  void append(const std::string& line);

  fs::path m_path;
  descriptor m_file;
  std::size_t m_whole_bytes = 0;  // what follows is a line that was cut short
  compare::shard_description m_listed;
  std::vector<race::logged_round> m_rounds;
  bool m_had_rounds = false;
  std::string m_gpu_model;
};
}  // namespace photofinish::ab
