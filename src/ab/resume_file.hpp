#pragma once

#include "ab/program_digests.hpp"
#include "ab/request.hpp"
#include "race/round_log.hpp"

namespace photofinish::ab {
/// All that an unfinished race needs to go on. It only grows, a line at a time, so a kill can cost
/// no more than its last line. It is locked for as long as this object lives.
class resume_file final : public race::round_log {
 public:
  static constexpr const char* name = "resume.jsonl";

  /// For a new race, of which `heading` is all that is known so far.
  resume_file(const fs::path& folder, const request& asked, const compare::comparison& heading);
  /// Reads it, and changes nothing.
  /// @throws bad_input if it is damaged, or its race is still running.
  explicit resume_file(const fs::path& folder);

  static bool is_in_use(const fs::path& folder);

  /// With base and the programs' paths pinned.
  const request& asked() const { return m_asked; }
  const compare::comparison& heading() const { return m_heading; }
  /// That of the saved rounds, if they used one.
  const std::optional<results::gpu_description>& gpu() const { return m_gpu; }

  /// Call it before the race begins.
  /// @throws bad_input if it began with other programs.
  void set_programs(const program_digests& programs);

  std::vector<race::logged_round> begin(const compare::shard_description& listed) override;
  void add(const race::logged_round& round) override;

  void remove() const { fs::remove(m_path); }

 private:
  void read(const std::string& line, std::size_t number);
  void append(const std::string& line);

  fs::path m_path;
  descriptor m_file;
  std::size_t m_whole_bytes = 0;  // what follows is a line that was cut short
  request m_asked;
  compare::comparison m_heading;
  std::optional<compare::shard_description> m_listed;
  program_digests m_programs;
  std::vector<race::logged_round> m_rounds;
  std::optional<results::gpu_description> m_gpu;
};
}  // namespace photofinish::ab
