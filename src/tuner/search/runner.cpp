#include "tuner/search/runner.hpp"

#include <algorithm>

namespace photofinish::tuner {
runner::runner(const session& context, scoreboard& board, trials& store)
    : m_session(&context),
      m_board(&board),
      m_store(&store),
      m_builds_beside_looks(context.asked.slurm_jobs > 0 || !context.states.survey.times_the_host),
      m_jobs(jobs_for(context.asked, m_builds_beside_looks)) {}

bool runner::has_room() const {
  if (m_building.size() >= m_jobs) return false;
  if (!m_builds_beside_looks) return m_built.empty() && m_sent.empty();
  // A longer queue keeps the workers' flights full, but a model chooses worse the more it awaits.
  const std::size_t queued = m_session->asked.chosen_strategy() == tune::strategy::model ? 4 : 12;
  return m_building.size() + m_sent.size() < m_jobs + queued * m_session->workers.size();
}

void runner::begin(trial_plan plan) {
  auto build = m_session->builder.start_variant(m_session->tree,
                                                m_session->variants.definitions(plan.values));
  begin(std::move(plan), std::move(build));
}

void runner::begin(trial_plan plan, running_build build) {
  m_building.emplace_back(std::move(plan), std::move(build));
}

look_order runner::order_of(const built_trial& trial) const {
  const auto& asked = m_session->asked;
  auto ordered = order_for(program_of(trial.program, m_session->tree), m_session->states, asked);
  ordered.is_thorough = trial.plan.is_final;
  const bool may_drop =
      !trial.plan.is_final && asked.chosen_strategy() != tune::strategy::exhaustive;
  for (const auto* one : trial.plan.groups) {
    const auto ranked = may_drop ? m_board->ranking(*one) : std::vector<standing>{};
    // A leader that may be refused must not put the others out.
    const auto leader = std::ranges::find_if(ranked, &standing::is_within_tolerance);
    for (const auto& cell : one->cells) {
      const auto& base = m_session->baseline.cells.at(cell.key);
      ordered.cells.push_back(
          {.key = cell.key,
           .group = one->name,
           .timeout = asked.timeout.value_or(std::max(5.0, 10 * base.longest_step)),
           .bar = leader == ranked.end()
                      ? 0
                      : m_board->seconds_of(leader->values, cell.key).value_or(0),
           .digest = base.digest});
    }
  }
  return ordered;
}

void runner::record(const trial_plan& plan, const look& seen) {
  const auto& variants = m_session->variants;
  m_store->add(variants.name_of(plan.values), variants.definitions(plan.values), seen);
  m_board->add(plan.values, seen, plan.is_final);
}

void runner::collect_builds(std::vector<variant>& ended) {
  m_building.remove_if([&](auto& building) {
    auto& [plan, build] = building;
    const auto program = build.wait_until(0, build_timeout(m_session->base));
    if (!program) return false;
    if (program->failure.empty()) {
      m_built.push_back({plan, *program});
    } else {
      record(plan, {{"", {.outcome = outcome::build_failed, .reason = program->failure}}});
      ended.push_back(plan.values);
    }
    return true;
  });
}

std::vector<variant> runner::attend() {
  std::vector<variant> ended;
  auto& workers = m_session->workers;
  collect_builds(ended);
  if (m_builds_beside_looks || m_building.empty()) {
    for (auto& trial : std::exchange(m_built, {})) {
      const auto ticket = workers.send(std::vector(trial.plan.looks, order_of(trial)));
      m_sent.emplace(ticket, std::move(trial));
    }
  }
  for (const auto& [ticket, answered] : workers.collect()) {
    const auto sent = m_sent.extract(ticket);
    if (!sent) continue;
    for (const auto& seen : std::get<std::vector<look>>(answered)) record(sent.mapped().plan, seen);
    ended.push_back(sent.mapped().plan.values);
  }
  if (ended.empty()) workers.pause();
  return ended;
}

void runner::wind_down() {
  m_building.clear();
  m_built.clear();
  for (const auto& ticket : m_session->workers.withdraw()) m_sent.erase(ticket);
}
}  // namespace photofinish::tuner
