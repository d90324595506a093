#include "ab/resuming.hpp"

#include "ab/results_folder.hpp"
#include "repo/repository.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace photofinish::ab {
namespace {
/// A race of two programs leaves its folder where it ran, and any other at the repository's root.
std::vector<fs::path> usual_parents() {
  std::vector<fs::path> parents{fs::current_path() / usual_results_name};
  try {
    parents.push_back(repo::repository(fs::current_path()).root() / usual_results_name);
  } catch (const bad_input&) {
    return parents;
  }
  return parents;
}

fs::path latest_unfinished(const std::vector<fs::path>& parents) {
  std::map<fs::file_time_type, fs::path> stopped;
  std::string running;
  for (const auto& parent : parents) {
    std::error_code absent;
    for (const auto& folder : fs::directory_iterator(parent, absent)) {
      if (!fs::exists(folder.path() / resume_file::name, absent)) continue;
      if (round_file::is_in_use(folder)) {
        running = formatted("; the one in {} is still running", folder.path().string());
      } else {
        stopped[folder.last_write_time()] = folder;  // which each saved report renews
      }
    }
  }
  if (!stopped.empty()) return stopped.rbegin()->second;
  throw bad_input(
      formatted("there is no unfinished race to resume in {}{}", parents.back().string(), running));
}

std::string code_of(const compare::side_description& side) {
  const auto& edits = side.uncommitted_hash;
  return abbreviated(side.sha) + (edits.empty() ? "" : " with edits " + abbreviated(edits));
}
}  // namespace

fs::path folder_to_resume(const std::string& named, const std::string& output_folder) {
  if (named.empty()) {
    return latest_unfinished(output_folder.empty() ? usual_parents()
                                                   : std::vector<fs::path>{output_folder});
  }
  const fs::path folder = named;
  if (fs::is_regular_file(folder / resume_file::name)) return folder;
  if (!fs::exists(folder / "comparison.json")) {
    throw bad_input(named + " is not the results folder of a race");
  }
  throw bad_input(formatted("the race in {} has finished, or left no {} to go on from", named,
                            resume_file::name));
}

void require_same_code(const resume_file& saved, const compare::comparison& heading) {
  for (const auto one : results::both_sides) {
    const auto& then = saved.heading().sides[one];
    const auto& today = heading.sides[one];
    if (then.sha == today.sha && then.uncommitted_hash == today.uncommitted_hash) continue;
    throw bad_input(
        formatted("the code has changed since the race began: its {} was {}, and is now {}",
                  name(one), code_of(then), code_of(today)));
  }
}

void require_same_gpu(const resume_file& saved, const race::gpu_guard& guard) {
  const auto& then = saved.gpu_model();
  const auto today = guard.gpu();
  if (then.empty() || (today && today->name == then)) return;
  throw bad_input(formatted(
      "the race began on the GPU model {}, but would go on with {}. If this machine has one, name "
      "it with --gpu.",
      then, today ? today->name : "no known GPU"));
}
}  // namespace photofinish::ab
