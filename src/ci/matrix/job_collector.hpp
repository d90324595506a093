#pragma once

#include "ci/matrix/catalog.hpp"
#include "ci/matrix/plan.hpp"

#include <deque>
#include <unordered_map>

namespace photofinish::ci {
/// Of the job of this type in a combination of tags. One that uses no GPU has no `gpu`.
tag_values keys_of_job(tag_values combination, const std::string& type, const catalog& known);

/// Gathers jobs with those that they need, each once.
class job_collector {
 public:
  explicit job_collector(const catalog& known) : m_known(known) {}

  /// Gives the job's position among those added.
  std::size_t add(const tag_values& combination, const std::string& type,
                  const strings& environment);

  /// In order, with their ids and full names.
  std::vector<planned_job> finish();

 private:
  struct collected {
    planned_job job;
    std::vector<std::size_t> dependants;
  };

  void list(std::size_t position, std::string chain, std::vector<planned_job>& listed);

  const catalog& m_known;
  std::deque<collected> m_jobs;
  std::unordered_map<std::string, std::size_t> m_positions;
  std::unordered_map<std::string, std::size_t> m_uses_of_name;
};
}  // namespace photofinish::ci
