#pragma once

#include "store/database.hpp"
#include "store/records.hpp"

#include <map>
#include <set>

namespace photofinish::store {
/// Races on their way into a history, without their samples, so that thousands fit in memory and
/// the file is locked only while they are written.
class batch {
 public:
  void add(const compare::comparison& race);
  std::size_t size() const { return m_races.size(); }

 private:
  friend class history_file;
  /// A race that was spread over unlike GPUs is stored as one for each platform.
  struct part {
    std::string identity;
    race_record race;
    std::vector<std::pair<const state_record*, result_record>> results;
  };
  std::map<std::string, state_record> m_states;
  std::vector<std::map<platform, part>> m_races;
};

/// One transaction on a history. Others see nothing of it until `commit`.
class history_file {
 public:
  enum class access { read, write };

  /// Creates a missing file, and waits for other writers.
  /// @throws bad_input if the file is someone else's, damaged, or from a later release.
  history_file(const fs::path& file, access wanted);
  void commit() { m_database.run("COMMIT"); }

  /// How many of the races were new.
  std::size_t add(batch& races);

  /// Oldest first.
  std::vector<race_record> races();
  std::vector<state_record> states();
  std::vector<result_record> results_of(row_id state);

  /// The commits at which a step of that state was announced.
  std::set<std::string> announced(const std::string& processor, row_id state);
  void mark_announced(const std::string& processor, row_id state, const std::string& sha);

 private:
  void assign_id(const std::string& identity, state_record& state);
  bool add(const batch::part& raced);

  database m_database;
  bool m_is_blank = false;  // it has no tables yet
};
}  // namespace photofinish::store
