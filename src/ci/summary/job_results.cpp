#include "ci/summary/job_results.hpp"

#include "ci/files/json_file.hpp"
#include "formats/input.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace photofinish::ci {
namespace {
/// Finds the planned job that GitHub means by a name.
class job_finder {
 public:
  explicit job_finder(const plan& planned) {
    for (std::size_t at = 0; at < planned.jobs.size(); ++at) {
      m_positions.emplace(planned.jobs[at].full_name, at);
      m_positions.emplace(planned.jobs[at].github_name(), at);
    }
  }

  /// The names of the jobs that called its workflow may come first.
  std::optional<std::size_t> operator()(std::string name) const {
    constexpr std::string_view separator = " / ";
    for (;;) {
      if (const auto found = m_positions.find(name); found != m_positions.end()) {
        return found->second;
      }
      if (name.ends_with("...")) {
        if (const auto found = only_one_starting(name.substr(0, name.size() - 3))) return found;
      }
      const auto caller_end = name.find(separator);
      if (caller_end == std::string::npos) return std::nullopt;
      name.erase(0, caller_end + separator.size());
    }
  }

 private:
  std::optional<std::size_t> only_one_starting(const std::string& start) const {
    std::optional<std::size_t> only;
    for (auto at = m_positions.lower_bound(start);
         at != m_positions.end() && at->first.starts_with(start); ++at) {
      if (only.value_or(at->second) != at->second) return std::nullopt;
      only = at->second;
    }
    return only;
  }

  std::map<std::string, std::size_t> m_positions;
};

/// A later attempt replaces an earlier. Within one, a pass cannot hide a namesake's failure.
bool supersedes(const github_job& job, const github_job& earlier) {
  if (job.attempt != earlier.attempt) return job.attempt > earlier.attempt;
  return earlier.ending == outcome::passed || earlier.ending == outcome::missing;
}

void read_outcome(const fs::path& file, job_result& result) {
  const formats::input content(file);
  try {
    const auto word = trimmed(content.text());
    const auto ending = outcome_named(word);
    if (!ending) {
      throw bad_input("expected success, failure, cancelled or skipped, found " +
                      formats::in_quotes(word));
    }
    // A job can still fail after it wrote the file, or go on after a step that failed.
    if (result.ending == outcome::passed || result.ending == outcome::missing) {
      result.ending = *ending;
    }
  } catch (const bad_input& error) {
    throw bad_input(formatted("{}: {}", file.string(), error.what()));
  }
}

std::uint64_t compilations_in(formats::json_value tally) {
  constexpr std::uint64_t most_believed = 1'000'000'000;
  std::uint64_t sum = 0;
  for (const auto language : tally["counts"].members()) {
    const auto name = language.key();
    // sccache counts the steps of one nvcc command apart.
    if (name == "C/C++" || name.starts_with("CUDA") || name == "PTX" || name == "CUBIN") {
      if (language.count() > most_believed) language.expected("a count of compilations");
      sum += language.count();
    }
  }
  return sum;
}

void read_cache_figures(const fs::path& file, job_result& result) {
  try {
    read_json_file(file, [&](formats::json_value root) {
      if (root["stats"].is_null()) root["stats"].expected("an object");
      const auto misses = compilations_in(root["stats"]["cache_misses"]);
      result.cache_hits = compilations_in(root["stats"]["cache_hits"]);
      result.cache_requests = result.cache_hits + misses;
    });
  } catch (const bad_input& error) {
    // A job that died can leave half a file, and its summary is the one that is wanted most.
    progress::warn(formatted("left out of the cache figures: {}", error.what()));
  }
}

void read_folder(const plan& planned, const fs::path& folder, std::vector<job_result>& results) {
  if (!fs::is_directory(folder)) throw bad_input(folder.string() + " is not a folder");
  for (std::size_t at = 0; at < results.size(); ++at) {
    const auto own = folder / planned.jobs[at].id;
    if (const auto file = own / "outcome"; fs::is_regular_file(file)) {
      read_outcome(file, results[at]);
    }
    if (const auto file = own / "sccache_stats.json"; fs::is_regular_file(file)) {
      read_cache_figures(file, results[at]);
    }
  }
}

/// GitHub lists a matrix that it skipped as one job, under a name that it never expanded.
void mark_skipped(const plan& planned, std::vector<job_result>& results) {
  std::map<std::string_view, outcome> endings;
  for (std::size_t at = 0; at < results.size(); ++at) {
    const auto needed = endings.find(planned.jobs[at].needs);
    if (results[at].ending == outcome::missing && needed != endings.end() &&
        needed->second != outcome::passed && needed->second != outcome::missing) {
      results[at].ending = outcome::skipped;
    }
    endings[planned.jobs[at].id] = results[at].ending;
  }
}
}  // namespace

run_results join_results(const plan& planned, const std::vector<github_job>& listed,
                         const std::string& folder) {
  run_results results{.of_matrix = std::vector<job_result>(planned.jobs.size())};
  const job_finder find(planned);
  for (const auto& job : listed) {
    const auto position = find(job.name);
    if (!position) {
      results.outside.push_back({job});
    } else if (supersedes(job, results.of_matrix[*position])) {
      results.of_matrix[*position] = {job};
    }
  }
  for (std::size_t at = 0; at < planned.jobs.size(); ++at) {
    results.of_matrix[at].name = planned.jobs[at].full_name;
  }
  if (!folder.empty()) read_folder(planned, folder, results.of_matrix);
  mark_skipped(planned, results.of_matrix);
  return results;
}
}  // namespace photofinish::ci
