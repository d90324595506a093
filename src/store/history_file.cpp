#include "store/history_file.hpp"

#include "store/schema.hpp"
#include "support/enumerators.hpp"

namespace photofinish::store {
namespace {
using compare::status;

/// Different lists give different texts.
std::string identity_from(const std::vector<std::string>& parts) {
  std::string text;
  for (const auto& part : parts) text += std::to_string(part.size()) + ':' + part;
  return text;
}

std::string identity_of(const compare::state_comparison& state) {
  const auto id = results::matching_key(state.id);
  std::vector<std::string> parts{state.suite, id.benchmark, state.metric.name,
                                 id.device ? std::to_string(*id.device) : ""};
  for (const auto& axis : id.axes) parts.insert(parts.end(), {axis.name, axis.value});
  return identity_from(parts);
}

std::string identity_of(const compare::comparison& race, const platform& on) {
  const auto& [base, target] = race.sides;
  return identity_from({race.started_at, std::to_string(race.seed), base.sha, target.sha,
                        target.uncommitted_hash, race.command, on.processor(), on.driver, on.cuda,
                        on.toolkit});
}

platform platform_of(const compare::state_comparison& state, const compare::comparison& race) {
  const auto& gpu = state.gpu ? state.gpu : race.hardware.gpu;
  if (!gpu) return {.toolkit = race.toolkit, .cpu = race.hardware.cpu_name};
  return {.gpu = gpu->name,
          .driver = gpu->driver_version,
          .cuda = gpu->cuda_version,
          .toolkit = race.toolkit};
}

result_record result_of(const compare::state_comparison& state) {
  const double delta = state.delta.value_or(0);
  return {.status = state.status,
          .time = {.base = state.value.base.value_or(0), .target = state.value.target.value_or(0)},
          .change = state.tested.value_or(compare::change{delta, delta, delta}),
          .threshold = state.threshold,
          .broke = state.is_broken() && state.is_regression(),
          .accepted = state.accepted.has_value()};
}
}  // namespace

void batch::add(const compare::comparison& race) {
  auto& parts = m_races.emplace_back();
  for (const auto& state : race.states) {
    const auto on = platform_of(state, race);
    auto& there = parts[on];
    if (there.results.empty()) {
      there = {.identity = identity_of(race, on),
               .race = {.started_at = race.started_at,
                        .sides = race.sides,
                        .pull_request = race.pull_request ? race.pull_request->number : 0,
                        .platform = on}};
    }
    const auto known = m_states.try_emplace(
        identity_of(state),
        state_record{.suite = state.suite, .name = state.id, .metric = state.metric.name});
    there.results.emplace_back(&known.first->second, result_of(state));
  }
}

// The default rollback journal is kept: at rest the history is then one file, to copy between CI
// runs, and it needs no shared memory, which a home folder on a network lacks.
history_file::history_file(const fs::path& file, access wanted) : m_database(file) {
  m_database.run(wanted == access::write ? "PRAGMA cache_size = -65536; BEGIN IMMEDIATE" : "BEGIN");
  if (m_database.has_tables_of(history_format)) return;
  m_is_blank = wanted == access::read;
  if (!m_is_blank) m_database.create_tables_of(history_format);
}

void history_file::assign_id(const std::string& identity, state_record& state) {
  if (auto known = m_database.prepare("SELECT id FROM states WHERE identity = ?");
      known.with(identity).next()) {
    state.id = known.integer(0);
    return;
  }
  auto add = m_database.prepare("INSERT INTO states VALUES (NULL, ?, ?, ?, ?, ?)");
  add.with(identity, state.suite, state.name.benchmark, state.name.device, state.metric);
  state.id = m_database.insert(add).value_or(0);
  auto add_axis = m_database.prepare("INSERT INTO axes VALUES (?, ?, ?, ?)");
  for (int position = 0; const auto& axis : state.name.axes) {
    add_axis.with(state.id, position++, axis.name, axis.value).next();
  }
}

bool history_file::add(const batch::part& raced) {
  const auto& [identity, race, results] = raced;
  const auto& [base, target] = race.sides;
  const auto& on = race.platform;
  auto add_race = m_database.prepare(
      "INSERT OR IGNORE INTO races VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  add_race.with(identity, race.started_at, base.label, base.sha, base.uncommitted_hash,
                target.label, target.sha, target.uncommitted_hash, race.pull_request, on.gpu,
                on.driver, on.cuda, on.toolkit, on.cpu);
  const bool is_new = m_database.insert(add_race).has_value();
  auto row = m_database.prepare("SELECT id FROM races WHERE identity = ?");
  row.with(identity).next();

  // A race that was resumed comes again, with verdicts for states that had none.
  auto add_result = m_database.prepare(
      "INSERT INTO results VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) "
      "ON CONFLICT (state, race) DO UPDATE "
      "SET (status, base, target, delta, low, high, threshold, broke, accepted) = "
      "(?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) WHERE status = 'unresolved' AND ?3 != status");
  for (const auto& [state, result] : results) {
    const auto& [delta, low, high] = result.change;
    add_result
        .with(state->id, row.integer(0), std::string(name(result.status)), result.time.base,
              result.time.target, delta, low, high, result.threshold, result.broke, result.accepted)
        .next();
  }
  return is_new;
}

std::size_t history_file::add(batch& races) {
  for (auto& [identity, state] : races.m_states) assign_id(identity, state);
  std::size_t added = 0;
  for (const auto& parts : races.m_races) {
    bool is_new = false;
    for (const auto& [on, part] : parts) is_new = add(part) || is_new;
    added += is_new ? 1 : 0;
  }
  return added;
}

std::vector<race_record> history_file::races() {
  std::vector<race_record> found;
  if (m_is_blank) return found;
  auto row = m_database.prepare("SELECT * FROM races ORDER BY julianday(started_at), id");
  while (row.next()) {
    const auto side_from = [&](int column) {
      return compare::side_description{.label = row.text(column),
                                       .sha = row.text(column + 1),
                                       .uncommitted_hash = row.text(column + 2)};
    };
    found.push_back(
        {.id = row.integer(0),
         .started_at = row.text(2),
         .sides = {.base = side_from(3), .target = side_from(6)},
         .pull_request = static_cast<std::uint64_t>(row.integer(9)),
         .platform = {row.text(10), row.text(11), row.text(12), row.text(13), row.text(14)}});
  }
  return found;
}

std::vector<state_record> history_file::states() {
  std::vector<state_record> found;
  if (m_is_blank) return found;
  auto row = m_database.prepare(
      "SELECT id, suite, benchmark, device, metric, name, value FROM states "
      "LEFT JOIN axes ON state = id ORDER BY suite, benchmark, id, position");
  while (row.next()) {
    if (found.empty() || found.back().id != row.integer(0)) {
      found.push_back({.id = row.integer(0),
                       .suite = row.text(1),
                       .name = {.benchmark = row.text(2)},
                       .metric = row.text(4)});
      if (!row.is_null(3)) found.back().name.device = static_cast<int>(row.integer(3));
    }
    if (!row.is_null(5)) found.back().name.axes.push_back({row.text(5), row.text(6)});
  }
  return found;
}

std::vector<result_record> history_file::results_of(row_id state) {
  std::vector<result_record> found;
  auto row = m_database.prepare("SELECT * FROM results WHERE state = ?");
  for (row.with(state); row.next();) {
    found.push_back(
        {.race = row.integer(1),
         .status = enumerator_named(row.text(2), status::wrong_output).value_or(status::unresolved),
         .time = {.base = row.real(3), .target = row.real(4)},
         .change = {.delta = row.real(5), .low = row.real(6), .high = row.real(7)},
         .threshold = row.real(8),
         .broke = row.integer(9) != 0,
         .accepted = row.integer(10) != 0});
  }
  return found;
}

std::set<std::string> history_file::announced(const std::string& processor, row_id state) {
  std::set<std::string> commits;
  auto row = m_database.prepare("SELECT sha FROM announcements WHERE processor = ? AND state = ?");
  for (row.with(processor, state); row.next();) commits.insert(row.text(0));
  return commits;
}

void history_file::mark_announced(const std::string& processor, row_id state,
                                  const std::string& sha) {
  m_database.prepare("INSERT OR IGNORE INTO announcements VALUES (?, ?, ?)")
      .with(processor, state, sha)
      .next();
}
}  // namespace photofinish::store
