#pragma once

#include "support/progress.hpp"
#include "tuner/search/scoreboard.hpp"
#include "tuner/search/trials.hpp"

namespace photofinish::tuner {
enum class group_status { confirmed, kept, refused, unconfirmed, failed };
const char* name(group_status of);

/// A variant that the search put forward for a group.
struct candidate {
  standing searched;
  group_status status = group_status::unconfirmed;
  std::string cause;  // unless it is confirmed
  std::vector<raced_cell> cells;
  std::size_t rounds = 0;

  /// Of the race's cells, which it must have.
  double mean_speedup() const;
  const raced_cell& worst_cell() const;
  std::size_t unseen_cells() const;
};

struct group_result {
  tuner::group group;
  std::optional<variant> before;  // the header's own entry for it
  /// The one that was confirmed, or else the best, comes first. The others lost their races.
  std::vector<candidate> candidates;
  std::string filled_template;

  group_status status() const {
    return candidates.empty() ? group_status::failed : candidates.front().status;
  }
};

struct failed_variant {
  variant values;
  cell_look failure;
};

/// Everything that a report of `tune` says.
struct tuning {
  tuner::study study;
  int sm = 0;
  tune::space variants;
  std::optional<std::size_t> space_size;  // unless there are too many to count
  tune::strategy strategy = tune::strategy::model;
  std::uint64_t seed = 0;
  double tolerance = 0;
  double budget = 0;
  double seconds = 0;
  std::size_t workers = 1;
  strings searched;
  std::optional<strings> unseen;

  std::size_t tried = 0;
  std::size_t resumed = 0;
  std::map<outcome, std::size_t> outcomes;
  std::vector<failed_variant> failures;
  std::vector<group_result> groups;

  std::string header;
  bool is_written = false;
  std::string trials_file;
  strings notes;
  std::string unfinished;  // why; empty if it finished

  std::size_t count(group_status wanted) const;
};

std::string terminal_view(const tuning& result, const terminal& screen);
std::string markdown_view(const tuning& result);
std::string json_view(const tuning& result);
}  // namespace photofinish::tuner
