#include "race/race.hpp"

#include "race/host.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <map>

namespace photofinish::race {
namespace {
using results::side;

constexpr int most_redos_in_a_row = 10;
// Beyond this, a pool that sizes itself by the free memory is plainly smaller on the second side.
constexpr double most_memory_share = 0.2;

side lead_of(std::size_t round) { return results::both_sides[round % 2]; }
}  // namespace

double race_settings::step_timeout() const {
  return timeout.value_or(std::max(5.0, budget / static_cast<double>(stats::fewest_rounds)));
}

race::race(std::vector<entry> entries, race_settings settings, gpu_guard& guard, round_log* log)
    : m_settings(std::move(settings)),
      m_guard(&guard),
      m_log(log),
      m_random(m_settings.seed),
      m_part{.part = m_settings.shard.value_or(compare::shard{})} {
  for (auto& entered : entries) m_lanes.push_back({.entered = std::move(entered)});
}

void race::note(const std::string& text) {
  if (std::ranges::count(m_notes, text) == 0) m_notes.push_back(text);
}

suites::conditions race::conditions() {
  return {.budget_end = m_started + m_settings.budget,
          .timeout = m_settings.step_timeout(),
          .environment = m_guard->environment(),
          .note = [this](const std::string& text) { note(text); }};
}

void race::check_selection(const std::vector<std::vector<std::string>>& unmatched) const {
  for (const auto& wanted : m_settings.benchmarks) {
    if (std::ranges::all_of(unmatched,
                            [&](const auto& names) { return std::ranges::count(names, wanted); })) {
      throw bad_input(
          formatted("-b {}: no suite has such a benchmark on either side. A benchmark "
                    "program shows its own with --list or --benchmark_list_tests.",
                    shell_word(wanted)));
    }
  }
}

void race::discover() {
  const auto turn = m_guard->take_turn(false, m_started + m_settings.budget);
  std::vector<std::vector<std::string>> unmatched;
  for (auto& current : m_lanes) {
    const auto& spec = current.entered.spec;
    auto found = suites::discover(spec, conditions());
    // A program that takes a pool of memory cannot even list its states beside another one.
    if (found.a_side_failed && spec.may_use_gpu && !m_guard->is_idle()) {
      m_guard->wait_until_idle(m_started + m_settings.budget);
      found = suites::discover(spec, conditions());
    }
    if (!found.left_out.empty()) {
      current.entered.description.skimmed = true;
      note(formatted("Suite {} was skimmed; --full races it all. Left out are {}.", spec.name,
                     found.left_out));
    }
    current.driver = std::move(found.driver);
    current.a_side_cannot_start = found.a_side_failed;
    if (spec.is_command) {
      found.unmatched = m_settings.benchmarks;
      std::erase(found.unmatched, spec.name);
    }
    unmatched.push_back(std::move(found.unmatched));
    if (!found.obstacle.empty()) m_unfinished = found.obstacle;
    for (const auto& state : current.driver->states()) {
      if (state.position.base && state.position.target) ++m_paired_states;
    }
  }
  check_selection(unmatched);
}

void race::take_own_states() {
  std::vector<compare::listed_state> listed;
  for (auto& current : m_lanes) {
    for (const auto& state : current.driver->states()) {
      current.tallies.push_back(tally_for(current, state));
      listed.push_back({.suite = current.entered.spec.name,
                        .id = state.id,
                        .on_both_sides = state.position.base && state.position.target,
                        .threshold = threshold_for(current, state)});
    }
  }
  const compare::roster whole(listed);
  m_part.race_states = listed.size();
  m_part.states_digest = whole.states_digest;
  m_part.thresholds_digest = whole.thresholds_digest;
  std::size_t position = 0;
  for (auto& current : m_lanes) {
    for (std::size_t state = 0; state < current.tallies.size(); ++state, ++position) {
      current.ranks.push_back(whole.ranks[position]);
      if (!m_part.part.takes(whole.ranks[position])) continue;
      current.own_states.push_back(state);
      m_part.positions.push_back(position);
    }
  }
}

void race::count(lane& current, std::size_t state, const logged_state& result) const {
  auto& tally = current.tallies[state];
  if (tally.rounds() == 0) {
    auto corrected = current.driver->states()[state];
    corrected.timer = result.timer;
    corrected.id.device = result.device;
    tally = tally_for(current, corrected);
  }
  tally.add(result.round);
}

/// Only the planned looks are taken again. Had the extra look of each early end stood, stopping
/// and resuming would add chances of a false alarm without limit.
void race::replay(const std::vector<logged_round>& earlier) {
  if (earlier.empty()) return;
  std::map<std::size_t, std::pair<lane*, std::size_t>> by_rank;
  for (auto& current : m_lanes) {
    for (const auto state : current.own_states) by_rank[current.ranks[state]] = {&current, state};
  }
  for (const auto& round : earlier) {
    for (const auto& result : round.states) {
      const auto [current, state] = by_rank[result.rank];
      if (current == nullptr || !current->tallies[state].is_open() ||
          result.round.lead != lead_of(current->tallies[state].rounds())) {
        throw bad_input("the saved rounds are damaged: they are not in the order of a race");
      }
      count(*current, state, result);
      current->entered.description.mode = round.mode;
    }
  }
  const auto& last = earlier.back();
  for (const auto& text : last.notes) note(text);
  m_gpu = last.gpu;
  m_redone_rounds = last.redone_rounds;
  m_earlier_seconds = last.seconds;

  m_round = stats::most_rounds;
  for (const auto& [rank, place] : by_rank) {
    const auto& [current, state] = place;
    const auto& tally = current->tallies[state];
    if (!tally.is_open()) continue;
    m_round = std::min(m_round, tally.rounds());
    // Going on would replace all its rounds with a failure that is no fault of the code.
    if (current->a_side_cannot_start && tally.rounds() > 0) {
      throw cannot_finish(formatted("a side of suite {} no longer starts; see its log",
                                    current->entered.spec.name));
    }
  }
  progress::say(
      formatted("Going on with {} of {}", open_states(), counted(by_rank.size(), "state")));
}

double race::threshold_for(const lane& current, const suites::suite_state& state) const {
  const auto own = current.entered.threshold_for(state.id.benchmark);
  return m_settings.threshold.value_or(own.value_or(default_threshold));
}

compare::state_tally race::tally_for(const lane& current, const suites::suite_state& state) const {
  return {current.entered.spec.name, state.id, state.timer, threshold_for(current, state),
          m_paired_states};
}

/// Notes what the round's GPU means for the result.
void race::take_gpu() {
  m_guard->wait_until_idle(m_started + m_settings.budget);
  const auto gpu = m_guard->gpu();
  if (gpu && m_gpu && gpu->name != m_gpu->name) {
    throw cannot_finish(
        formatted("no idle GPU of the model {}, on which the race began", m_gpu->name));
  }
  if (gpu && m_gpu && gpu->index != m_gpu->index) {
    note(
        formatted("The race moved from GPU {} to GPU {}, which was idle. Both sides of a round "
                  "always shared one.",
                  m_gpu->index, gpu->index));
  }
  m_gpu = gpu;
  if (!m_guard->blind_spot().empty()) {
    note(formatted("Other users of the GPU would go unnoticed: {}.", m_guard->blind_spot()));
  }
}

void race::keep(lane& current, finished_states finished) {
  logged_round kept{.mode = current.entered.description.mode,
                    .gpu = m_gpu,
                    .notes = m_notes,
                    .redone_rounds = m_redone_rounds,
                    .seconds = seconds_so_far()};
  for (auto& [state, round] : finished) {
    const auto& found = current.driver->states()[state];
    kept.states.push_back({.rank = current.ranks[state],
                           .timer = found.timer,
                           .device = found.id.device,
                           .round = std::move(round)});
    count(current, state, kept.states.back());
  }
  if (m_log != nullptr && !kept.states.empty()) m_log->add(kept);
}

/// Unless it is kept, none of it counts, not even a failure.
race::outcome race::try_round(lane& current, const std::vector<std::size_t>& states, side lead) {
  const bool needs_gpu =
      current.entered.spec.may_use_gpu && std::ranges::any_of(states, [&](std::size_t state) {
        return current.driver->states()[state].timer != results::timer_kind::cpu_clock;
      });
  if (needs_gpu) take_gpu();
  const bool times_the_host = std::ranges::any_of(states, [&](std::size_t state) {
    return current.driver->states()[state].timer != results::timer_kind::cuda_events;
  });
  const auto turn = m_guard->take_turn(times_the_host, m_started + m_settings.budget);
  if (!turn) throw suites::out_of_budget();
  auto under = conditions();
  const auto can_share = [&] { return current.driver->mode(under) == std::string("together"); };
  under.one_process_at_a_time = m_settings.in_turn || current.holds_much_memory;
  if (can_share() && m_guard->allows_one_process_only()) {
    under.one_process_at_a_time = true;
    if (needs_gpu) {
      note("The GPU allows one process at a time, so the sides ran as whole processes in turn.");
    }
  }
  current.entered.description.mode = current.driver->mode(under);
  std::optional<gpu_guard::watch> watch;
  if (needs_gpu) watch.emplace(*m_guard, can_share() ? 2 : 1);
  const auto is_crowded = [&] { return watch && watch->largest_share() > most_memory_share; };

  finished_states finished;
  const auto deliver = [&](std::size_t state, results::state_round round) {
    finished.emplace_back(state, std::move(round));
    progress::flash(formatted("{}Round {}: {} {}/{}, {}", m_settings.progress_prefix, m_round + 1,
                              current.entered.spec.name, finished.size(), states.size(),
                              format_duration(now() - m_started)));
    return !watch || (!watch->was_disturbed() && !is_crowded());
  };
  const auto keep_if_undisturbed = [&] {
    if (watch && watch->finish()) return outcome::disturbed;
    if (is_crowded()) return outcome::crowded;
    keep(current, std::move(finished));
    return outcome::kept;
  };
  try {
    current.driver->run_round({.lead = lead, .states = states, .deliver = deliver}, under);
  } catch (const cannot_finish&) {
    keep_if_undisturbed();
    throw;
  }
  return keep_if_undisturbed();
}

void race::run_lane(lane& current, side lead) {
  std::vector<std::size_t> states;
  for (const auto state : current.own_states) {
    // After a stop in mid-round, those that had finished it wait for the others.
    const auto& tally = current.tallies[state];
    if (tally.is_open() && tally.rounds() <= m_round) states.push_back(state);
  }
  if (states.empty()) return;
  std::ranges::shuffle(states, m_random);
  for (int redone = 0;; ++redone) {
    const auto ending = try_round(current, states, lead);
    if (ending == outcome::kept) return;
    if (ending == outcome::crowded) {
      current.holds_much_memory = true;
      note(
          formatted("Suite {}: a side holds over a fifth of the GPU's memory, so the sides ran as "
                    "whole processes in turn.",
                    current.entered.spec.name));
      progress::say(m_notes.back());
      continue;
    }
    if (redone == most_redos_in_a_row) {
      throw cannot_finish(
          "no idle GPU: other processes keep using it. To race beside them, use "
          "--allow-busy-gpu.");
    }
    ++m_redone_rounds;
    progress::say(
        formatted("Another process used the GPU during round {}; redoing it", m_round + 1));
  }
}

std::size_t race::open_states() const {
  std::size_t open = 0;
  for (const auto& current : m_lanes) {
    for (const auto state : current.own_states) open += current.tallies[state].is_open() ? 1 : 0;
  }
  return open;
}

double race::seconds_so_far() const { return m_earlier_seconds + now() - m_started; }

void race::warn_if_budget_is_short(double round_seconds) const {
  const auto needed = stats::rounds_to_call_a_change(m_paired_states);
  const double left = m_started + m_settings.budget - now();
  const auto affordable =
      1 + static_cast<std::size_t>(std::clamp(left / round_seconds, 0.0, 100.0));
  if (affordable >= needed) return;
  progress::warn(formatted(
      "the budget of {} allows about {} of every state, but 'same' needs {} and a change {}. "
      "--budget {:.0f}s would cover that.",
      format_duration(m_settings.budget), counted(affordable, "round"), stats::fewest_rounds,
      needed, std::ceil(1.2 * round_seconds * static_cast<double>(needed))));
}

void race::show_progress() const {
  progress::step(formatted("{}Round {} done, {}: {} still open", m_settings.progress_prefix,
                           m_round + 1, format_duration(now() - m_started),
                           counted(open_states(), "state")));
}

void race::conclude(const std::string& advice) {
  for (auto& current : m_lanes) {
    for (const auto state : current.own_states) {
      auto& tally = current.tallies[state];
      if (!tally.is_open()) continue;
      tally.close(advice);
      m_was_cut_short |= tally.result().status == compare::status::unresolved;
    }
  }
  m_concluded = true;
  m_seconds = seconds_so_far();
}

void race::run(const std::function<void()>& after_each_round) {
  m_started = now();
  try {
    discover();
    take_own_states();
    if (m_log != nullptr) replay(m_log->begin(m_part));
    m_has_begun = true;
    for (; open_states() > 0; ++m_round) {
      const double round_started = now();
      for (auto& current : m_lanes) {
        const double lane_started = now();
        run_lane(current, lead_of(m_round));
        current.seconds += now() - lane_started;
      }
      if (m_round == 0 && open_states() > 0) warn_if_budget_is_short(now() - round_started);
      show_progress();
      m_seconds = seconds_so_far();
      after_each_round();
    }
    conclude("");
  } catch (const suites::out_of_budget&) {
    if (m_round == 0) m_unfinished = "the budget ran out in the first round; raise --budget";
    m_was_cut_short = m_round == 0;
    conclude("raise --budget");
  } catch (const cannot_finish& error) {
    m_unfinished = error.what();
    m_was_cut_short = true;
    conclude("let the race finish");
  }
  progress::clear();
}

compare::comparison race::fill(compare::comparison result) const {
  result.hardware = describe_host();
  result.hardware.gpu = m_gpu;
  result.seed = m_settings.seed;
  result.threshold = m_settings.threshold.value_or(default_threshold);
  result.budget = m_settings.budget;
  result.seconds = m_seconds;
  result.redone_rounds = m_redone_rounds;
  if (m_settings.shard) {
    const auto programs = result.shard ? result.shard->programs_digest : "";
    result.shard = m_part;
    result.shard->programs_digest = programs;
  }
  result.notes.insert(result.notes.end(), m_notes.begin(), m_notes.end());
  for (const auto& current : m_lanes) {
    result.suites.push_back(current.entered.description);
    for (const auto state : current.own_states) {
      result.states.push_back(current.tallies[state].result());
    }
  }
  for (const auto& state : result.states) {
    if (!state.output_varies) continue;
    result.notes.push_back(formatted(
        "The output of {} changes from run to run on base, so its digests were not compared.",
        describe(state.id)));
  }
  if (!m_concluded) {
    result.unfinished = "the race was still running when this was written";
  } else if (!m_unfinished.empty()) {
    result.unfinished = m_unfinished;
  } else {
    // Whether anything was compared is for the merged race to say.
    result.unfinished = m_settings.shard ? doubt_about(result.states) : shortfall(result.states);
  }
  return result;
}

std::vector<const results::state_run*> race::samples_of(const std::string& suite, side one) const {
  std::vector<const results::state_run*> runs;
  for (const auto& current : m_lanes) {
    if (current.entered.spec.name != suite) continue;
    for (const auto& tally : current.tallies) {
      if (const auto& run = tally.run_of(one)) runs.push_back(&*run);
    }
  }
  return runs;
}
}  // namespace photofinish::race
