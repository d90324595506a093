#include "ci/matrix/job_collector.hpp"

#include "ci/matrix/job_naming.hpp"
#include "support/format.hpp"

namespace photofinish::ci {
tag_values keys_of_job(tag_values combination, const std::string& type, const catalog& known) {
  combination["jobs"] = type;
  if (!known.job_types.at(type).uses_gpu) combination.erase("gpu");
  return combination;
}

std::size_t job_collector::add(const tag_values& combination, const std::string& type,
                               const strings& environment) {
  const auto keys = keys_of_job(combination, type, m_known);
  std::string identity;
  for (const auto& [tag, value] : keys) identity.append(tag).append("=").append(value) += '\0';
  for (const auto& variable : environment) identity.append("=").append(variable) += '\0';
  const auto [known, is_new] = m_positions.try_emplace(identity, m_jobs.size());
  const auto position = known->second;
  if (!is_new) return position;

  auto& job = m_jobs.emplace_back(named_job(keys, environment, m_known)).job;
  const auto& described = m_known.job_types.at(type);
  if (described.needs.empty()) return position;
  auto for_producer = combination;
  for_producer.erase("py_ctk_mode");  // it only chooses what a test installs
  if (!described.producer_ctk.empty()) for_producer["ctk"] = described.producer_ctk;
  auto& producer = m_jobs[add(for_producer, described.needs, environment)];
  producer.dependants.push_back(position);
  job.stage = producer.job.stage + 1;
  return position;
}

void job_collector::list(std::size_t position, std::string chain,
                         std::vector<planned_job>& listed) {
  auto& [job, dependants] = m_jobs[position];
  const auto id = std::to_string(listed.size() + 1);
  if (chain.empty() && !dependants.empty()) chain = id + " / ";
  job.id = id;
  job.full_name = job.group + " / " + chain + job.name;
  // Results are joined by name, and jobs can differ in no more than their environment.
  while (const auto earlier = m_uses_of_name[job.full_name]++) {
    const auto mark = formatted(" ({})", earlier + 1);
    job.name += mark;
    job.full_name += mark;
  }
  listed.push_back(std::move(job));
  for (const auto dependant : dependants) {
    m_jobs[dependant].job.needs = id;
    list(dependant, chain, listed);
  }
}

std::vector<planned_job> job_collector::finish() {
  std::map<std::string, std::vector<std::size_t>> first_stages;
  for (std::size_t position = 0; position < m_jobs.size(); ++position) {
    const auto& job = m_jobs[position].job;
    if (job.stage == 1) first_stages[job.group].push_back(position);
  }
  std::vector<planned_job> listed;
  listed.reserve(m_jobs.size());
  for (const auto& group : first_stages) {
    for (const auto position : group.second) list(position, "", listed);
  }
  return listed;
}
}  // namespace photofinish::ci
