#include "ci/matrix/expand.hpp"

#include "ci/matrix/exclusions.hpp"
#include "ci/matrix/job_collector.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::ci {
namespace {
using name_set = std::set<std::string>;

/// An entry, narrowed to one of its projects.
struct project_entry {
  const matrix_entry* entry;
  std::string project;
  strings job_types;

  [[noreturn]] void fail(const std::string& cause) const {
    throw bad_input(entry->place + ": " + printable(cause));
  }
};

/// The others multiply an entry by their number of values.
bool is_taken_whole(const std::string& tag) {
  return tag == "jobs" || tag == "project" || tag == "environment";
}

/// With those that they need, as the project's `job_map` has them.
strings job_types_for(const strings& asked, const matrix_project& project, const catalog& known) {
  strings types;
  name_set seen;
  for (const auto& first : asked) {
    for (auto type = first; !type.empty(); type = known.job_types.at(type).needs) {
      const auto mapped = project.job_map.find(type);
      for (const auto& own : mapped == project.job_map.end() ? strings{type} : mapped->second) {
        if (seen.insert(own).second) types.push_back(own);
      }
    }
  }
  return types;
}

/// Never less than the entry gives.
double most_jobs_of(const project_entry& part, const catalog& known) {
  name_set types;
  for (auto type : part.job_types) {
    for (; !type.empty(); type = known.job_types.at(type).needs) types.insert(type);
  }
  // Even with no job to give, each combination is visited.
  double jobs = std::max<std::size_t>(types.size(), 1);
  for (const auto& [tag, values] : part.entry->values) {
    if (is_taken_whole(tag)) continue;
    auto count = values.size();
    if (tag == "std") {
      count += std::ranges::count(values, "minmax");
      count += std::ranges::count(values, "all") * (std::max(known.stds_named.size(), 1UL) - 1);
    }
    jobs *= count;
  }
  return jobs;
}

/// Refuses a matrix by arithmetic, before any job is made.
class entry_selection {
 public:
  explicit entry_selection(const catalog& known) : m_known(known) {}

  /// Of these projects, or of all.
  void add(const std::vector<matrix_entry>& entries, const name_set* projects) {
    for (const auto& entry : entries) {
      for (const auto& project : entry.values.at("project")) {
        if (projects != nullptr && !projects->contains(project)) continue;
        const auto& part = parts.emplace_back(
            &entry, project,
            job_types_for(entry.values.at("jobs"), m_known.projects.at(project), m_known));
        m_most_jobs += most_jobs_of(part, m_known);
        if (m_most_jobs > limits::jobs) {
          part.fail(
              formatted("with this entry the matrix is over the limit of {} jobs", limits::jobs));
        }
      }
    }
  }

  std::vector<project_entry> parts;

 private:
  const catalog& m_known;
  double m_most_jobs = 0;
};

std::vector<project_entry> selected_entries(const matrix_file& matrix,
                                            const matrix_request& asked) {
  const auto& entries = matrix.workflows.at(asked.workflow);
  entry_selection selection(matrix.known);
  if (!asked.full && !asked.lite) {
    selection.add(entries, nullptr);
    return selection.parts;
  }
  const auto lite_workflow = matrix.workflows.find(asked.workflow + "_lite");
  const bool has_lite = lite_workflow != matrix.workflows.end() && !lite_workflow->second.empty();
  name_set full;
  name_set lite;
  for (const auto& project : asked.full.value_or(strings())) full.insert(project);
  for (const auto& project : asked.lite.value_or(strings())) {
    if (!full.contains(project)) (has_lite ? lite : full).insert(project);
  }
  selection.add(entries, &full);
  if (has_lite) selection.add(lite_workflow->second, &lite);

  // No error: a project file may name projects that only other workflows build.
  full.merge(lite);
  for (const auto& part : selection.parts) full.erase(part.project);
  for (const auto& project : full) {
    progress::warn(formatted("no entry builds the project '{}'", printable(project)));
  }
  return selection.parts;
}

class expander {
 public:
  explicit expander(const matrix_file& matrix)
      : m_known(matrix.known), m_excluded(matrix.excluded), m_jobs(matrix.known) {}

  void expand(const project_entry& part) {
    m_part = &part;
    const auto environment = part.entry->values.find("environment");
    m_environment = environment == part.entry->values.end() ? strings() : environment->second;
    tag_values keys{{"project", part.project}};
    choose(part.entry->values.begin(), keys);
  }

  std::vector<planned_job> finish() { return m_jobs.finish(); }

 private:
  void choose(std::map<std::string, strings>::const_iterator tag, tag_values& keys) {
    if (tag == m_part->entry->values.end()) return resolve(keys);
    if (is_taken_whole(tag->first)) return choose(std::next(tag), keys);
    for (const auto& value : tag->second) {
      if (value.empty()) {
        keys.erase(tag->first);
      } else {
        keys[tag->first] = value;
      }
      choose(std::next(tag), keys);
    }
  }

  void resolve(tag_values keys) {
    if (!keys.contains("cpu")) m_part->fail("'cpu' has no value");
    const auto& device = keys.at("cudacxx");
    if (device != "nvcc" && !keys.at("cxx").starts_with(device)) {
      m_part->fail(formatted("cudacxx '{}' needs the same cxx, not '{}'", device, keys.at("cxx")));
    }
    if (const auto sm = keys.find("sm"); sm != keys.end() && sm->second == "gpu") {
      sm->second = keys.contains("gpu") ? m_known.gpus.at(keys.at("gpu")).sm : "";
      if (sm->second.empty()) m_part->fail("sm 'gpu' needs a GPU that has an 'sm' under 'gpus'");
    }
    const auto given = keys.find("std");
    if (given == keys.end() || !is_range_of_standards(given->second)) return add_jobs(keys);
    for (const int standard : standards_in_range(given->second, keys)) {
      given->second = std::to_string(standard);
      add_jobs(keys);
    }
  }

  standards standards_in_range(const std::string& range, const tag_values& keys) const {
    auto common = m_known.stds_named;
    bool is_bounded = false;
    for (const auto* bound : {&m_known.all_stds, &m_known.toolkits.at(keys.at("ctk")),
                              &m_known.host_compilers.at(keys.at("cxx")).stds,
                              &m_known.projects.at(keys.at("project")).stds}) {
      if (bound->empty()) continue;
      is_bounded = true;
      std::erase_if(common, [&](int standard) { return !bound->contains(standard); });
    }
    if (!is_bounded) m_part->fail(formatted("std '{}' needs 'all_stds' or some 'stds'", range));
    if (common.empty()) {
      m_part->fail(formatted("no C++ standard suits all of CTK {}, {} and {}", keys.at("ctk"),
                             keys.at("cxx"), keys.at("project")));
    }
    if (range == "min") return {*common.begin()};
    if (range == "max") return {*common.rbegin()};
    return range == "all" ? common : standards{*common.begin(), *common.rbegin()};
  }

  void add_jobs(const tag_values& keys) {
    strings kept;
    name_set needed;
    for (const auto& type : m_part->job_types) {
      if (m_excluded.match(keys_of_job(keys, type, m_known), m_environment)) continue;
      kept.push_back(type);
      needed.insert(m_known.job_types.at(type).needs);
    }
    // A job that another needs comes with that one, which may choose its toolkit.
    for (const auto& type : kept) {
      if (needed.contains(type)) continue;
      for (auto link = type; !link.empty(); link = m_known.job_types.at(link).needs) {
        if (m_known.job_types.at(link).uses_gpu && !keys.contains("gpu")) {
          m_part->fail(formatted("the job '{}' needs a GPU, but 'gpus' has none", link));
        }
      }
      m_jobs.add(keys, type, m_environment);
    }
  }

  const catalog& m_known;
  exclusions m_excluded;
  job_collector m_jobs;
  const project_entry* m_part = nullptr;
  strings m_environment;
};
}  // namespace

plan expand_matrix(const matrix_request& asked) {
  const auto matrix = read_matrix_file(asked.file);
  if (!matrix.workflows.contains(asked.workflow)) {
    strings names;
    for (const auto& workflow : matrix.workflows) names.push_back(workflow.first);
    throw bad_input(asked.file + ": " + printable(not_among("workflow", asked.workflow, names)));
  }
  const bool is_override = !matrix.override_entries.empty() && !asked.ignores_override;
  entry_selection overriding(matrix.known);
  if (is_override) {
    progress::warn(override_notice);
    overriding.add(matrix.override_entries, nullptr);
  }
  expander jobs(matrix);
  for (const auto& part : is_override ? overriding.parts : selected_entries(matrix, asked)) {
    jobs.expand(part);
  }
  return {.workflow = is_override ? "override" : asked.workflow,
          .is_override = is_override,
          .jobs = jobs.finish()};
}
}  // namespace photofinish::ci
