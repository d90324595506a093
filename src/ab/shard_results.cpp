#include "ab/shard_results.hpp"

#include "ab/shard_worker.hpp"
#include "compare/merge.hpp"
#include "report/report.hpp"
#include "support/format.hpp"
#include "support/json.hpp"

#include <fstream>
#include <ranges>

namespace photofinish::ab {
namespace {
constexpr std::size_t most_bytes = std::size_t{1} << 30;

/// Of the last attempt that saved a result, which has the rounds of those before it.
std::optional<shard_files> files_of(const dispatch::task& shard) {
  for (const auto& folder : shard.folders | std::views::reverse) {
    if (fs::exists(shard_files{folder}.comparison())) return shard_files{folder};
  }
  return std::nullopt;
}

void pass_on_refusal(const dispatch::task& shard) {
  if (!shard.is_done) return;
  const auto refusal = shard_files{shard.folders.back()}.refusal();
  if (fs::exists(refusal)) throw bad_input(read_file(refusal, most_bytes));
}

/// Whatever stopped the shard may have killed a side first.
void doubt_failure(compare::state_comparison& state) {
  if (state.status != compare::status::failed) return;
  state.status = compare::status::unresolved;
  state.failed = {};
  state.reason = "in a shard that was cut short: " + state.reason;
}

compare::comparison result_of(const dispatch::task& shard, const compare::shard& part,
                              compare::comparison result) {
  result.shard = {.part = part};
  if (const auto files = files_of(shard)) {
    auto raced = report::read_comparison(read_file(files->comparison(), most_bytes));
    result.shard = raced.shard;
    result.hardware = raced.hardware;
    result.suites = raced.suites;
    result.states = std::move(raced.states);
    result.notes.insert(result.notes.end(), raced.notes.begin(), raced.notes.end());
    result.unfinished = raced.unfinished;
    result.seconds = raced.seconds;
    result.redone_rounds = raced.redone_rounds;
    if (!dispatch::batch::was_done(files->folder))
      std::ranges::for_each(result.states, doubt_failure);
  }
  if (!shard.is_done) {
    result.unfinished = shard.is_given_up ? "it " + shard.losses.back() : "it was still running";
  } else if (const auto why = shard_files{shard.folders.back()}.cut_short(); fs::exists(why)) {
    result.unfinished = read_file(why, most_bytes);
  }
  const auto reruns = shard.losses.size() - (shard.is_given_up ? 1 : 0);
  for (const auto& loss : shard.losses | std::views::take(reruns)) {
    result.notes.push_back(formatted("{} {}, and was started again.", shard.name, loss));
  }
  return result;
}

void note_gpus(compare::comparison& result) {
  std::set<std::string> used;
  for (const auto& state : result.states) {
    if (state.gpu) used.insert(state.gpu->uuid);
  }
  if (used.size() < 2) return;
  result.notes.push_back(formatted(
      "The states were spread over {} GPUs, both sides of each on one. report.html and the JSON "
      "name each state's.",
      used.size()));
}

void add_samples(json& whole, const fs::path& file) {
  if (!fs::exists(file)) return;
  auto part = json::parse(read_file(file, most_bytes));
  if (whole.is_null()) {
    whole = std::move(part);
  } else {
    for (auto& state : part.at("states")) whole["states"].push_back(std::move(state));
  }
}

/// Written afresh, since a resumed race gathers again.
void gather_log(const dispatch::batch& work, const fs::path& log) {
  std::ofstream whole;
  for (const auto& shard : work.tasks()) {
    for (const auto& attempt : shard.folders) {
      const auto part = shard_files{attempt}.own(log);
      if (!fs::exists(part) || fs::is_empty(part)) continue;
      fs::create_directories(log.parent_path());
      if (!whole.is_open()) whole.open(log);
      whole << std::ifstream(part).rdbuf();
    }
  }
}
}  // namespace

compare::comparison merged_shards(const dispatch::batch& work, const compare::comparison& heading) {
  const auto& tasks = work.tasks();
  std::ranges::for_each(tasks, pass_on_refusal);
  // From here on the fault is not the request's, and the folder must stay.
  try {
    std::vector<compare::comparison> shards;
    shards.reserve(tasks.size());
    for (std::size_t index = 0; index < tasks.size(); ++index) {
      shards.push_back(
          result_of(tasks[index], {.index = index + 1, .count = tasks.size()}, heading));
    }
    auto whole = compare::with_slowdowns_accepted(compare::merge(std::move(shards)));
    note_gpus(whole);
    return whole;
  } catch (const bad_input& error) {
    throw cannot_finish(formatted("the shards cannot be merged: {}", error.what()));
  }
}

void gather_samples_and_logs(const dispatch::batch& work, const std::vector<race::entry>& entries) {
  for (const auto& entered : entries) {
    for (const auto one : results::both_sides) {
      const auto& log = entered.spec.logs[one];
      gather_log(work, log);
      json whole;
      for (const auto& shard : work.tasks()) {
        if (const auto files = files_of(shard)) add_samples(whole, samples_beside(files->own(log)));
      }
      if (!whole.is_null()) write_file(samples_beside(log), json_text(whole) + "\n");
    }
  }
}

suite_durations summed_durations(const dispatch::batch& work) {
  suite_durations sum;
  for (const auto& shard : work.tasks()) {
    const auto own =
        json::parse(read_file(shard_files{shard.folders.back()}.durations(), most_bytes));
    for (const auto& [suite, taken] : own.get<suite_durations>()) {
      sum[suite] = {taken.first, sum[suite].second + taken.second};
    }
  }
  return sum;
}
}  // namespace photofinish::ab
