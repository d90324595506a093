#include "ab/shard_worker.hpp"

#include "ab/estimates.hpp"
#include "ab/explain.hpp"
#include "ab/pacing.hpp"
#include "ab/round_file.hpp"
#include "ab/shard_orders.hpp"
#include "dispatch/gpus.hpp"
#include "report/report.hpp"
#include "support/json.hpp"
#include "support/progress.hpp"
#include "support/units.hpp"

namespace photofinish::ab {
namespace {
void save(const compare::comparison& result, const race::race& contest, const shard_files& files) {
  // The comparison first: a worker that is being stopped has only a second.
  write_file(files.comparison(), report::json_view(result));
  for (const auto& lane : contest.lanes()) {
    const auto& spec = lane.entered.spec;
    for (const auto one : results::both_sides) {
      write_file(samples_beside(spec.logs[one]),
                 report::json_view(contest.samples_of(spec.name, one)));
    }
  }
}

compare::comparison race_shard(shard_orders orders, const shard_files& files, round_file& log) {
  for (auto& entered : orders.entries) {
    for (const auto one : results::both_sides) {
      entered.spec.logs[one] = files.own(entered.spec.logs[one]);
      fs::create_directories(entered.spec.logs[one].parent_path());
    }
  }
  race::gpu_guard guard(orders.gpu);
  if (const auto gpu = guard.gpu();
      !log.gpu_model().empty() && (!gpu || gpu->name != log.gpu_model())) {
    progress::warn("its rounds so far ran on another GPU model, so it starts over");
    log.start_over();
  }
  race::race contest(std::move(orders.entries), orders.race, guard, &log);
  contest.run(paced([&] { save(contest.fill({}), contest, files); }));
  auto result = contest.fill({});
  if (contest.was_cut_short()) write_file(files.cut_short(), result.unfinished);
  // Its result would stand in for an earlier attempt's, which has more.
  if (!contest.has_begun() && log.had_rounds()) return result;
  save(result, contest, files);
  write_file(files.durations(), json_text(durations_of(contest)));
  if (orders.explain) {
    explain_changes(result, contest, orders.race, guard);
    save(result, contest, files);
  }
  return result;
}
}  // namespace

int work_on_shard(const fs::path& orders_file, const std::string& index, const shard_files& files) {
  auto orders = read_orders(orders_file);
  orders.race.shard = {.index = static_cast<std::size_t>(parse_integer(index).value_or(0)),
                       .count = orders.shards};
  if (!orders.race.shard->is_valid()) throw bad_input("there is no shard " + index);
  catch_interrupts();
  round_file log(files.folder);
  try {
    const auto result = race_shard(std::move(orders), files, log);
    sleep_until(0);  // throws if the race was interrupted
    return result.unfinished.starts_with(race::no_idle_gpu) ? dispatch::gpu_was_taken : 0;
  } catch (const bad_input& error) {
    write_file(files.cut_short(), error.what());
    if (!log.had_rounds()) write_file(files.refusal(), error.what());
    return 0;
  }
}
}  // namespace photofinish::ab
