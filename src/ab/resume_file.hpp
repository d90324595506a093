#pragma once

#include "ab/program_digests.hpp"
#include "ab/request.hpp"
#include "ab/round_file.hpp"

namespace photofinish::ab {
/// All that an unfinished race needs to go on. No other process can go on with it for as long as
/// this object lives.
class resume_file {
 public:
  static constexpr const char* name = "resume.json";

  /// For a new race, of which `heading` is all that is known so far.
  resume_file(const fs::path& folder, const request& asked, const compare::comparison& heading);
  /// Reads it, and changes nothing.
  /// @throws bad_input if it is damaged, or its race is still running.
  explicit resume_file(const fs::path& folder);

  /// With the commits and the programs' paths pinned.
  const request& asked() const { return m_asked; }
  const compare::comparison& heading() const { return m_heading; }

  /// A race that is spread has none here, since each of its workers keeps its own.
  round_file& rounds() { return m_rounds; }
  /// 0 unless it is spread.
  std::size_t shards() const { return m_shards; }
  /// That of this machine's GPUs on which it began; empty if none.
  const std::string& gpu_model() const { return m_shards > 0 ? m_gpu_model : m_rounds.gpu_model(); }

  /// Call it before the race begins.
  /// @throws bad_input if it began with other programs.
  void set_programs(const program_digests& programs);
  void set_spread(std::size_t shards, const std::string& gpu_model);

  /// Removes the files of a race that has ended, and else says how to go on with it.
  void close(bool was_cut_short, const std::string& folder_as_typed) const;

 private:
  void save() const;

  fs::path m_folder;
  round_file m_rounds;
  request m_asked;
  compare::comparison m_heading;
  program_digests m_programs;
  std::size_t m_shards = 0;
  std::string m_gpu_model;
};
}  // namespace photofinish::ab
