#pragma once

#include "ci/limits.hpp"
#include "ci/matrix/matrix_file.hpp"
#include "ci/matrix/plan.hpp"

#include <bitset>

namespace photofinish::ci {
/// The entries of `exclude`, indexed so that a job is tried against all of them at once.
class exclusions {
 public:
  explicit exclusions(const std::vector<matrix_entry>& entries);

  /// Whether some entry lists the job's value for each of the entry's tags.
  bool match(const tag_values& job, const strings& environment) const;

 private:
  using entry_set = std::bitset<limits::exclusions>;
  struct tag_index {
    entry_set naming_the_tag;
    std::map<std::string, entry_set> by_value;
  };

  entry_set m_all;
  std::map<std::string, tag_index> m_tags;
};
}  // namespace photofinish::ci
