#include "report/report.hpp"
#include "results/gpu_work_json.hpp"
#include "support/enumerators.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/json.hpp"

#include <set>

// Keys that came after the first release may be absent, and any key may be null.
namespace photofinish::report {
namespace {
using compare::per_side;

const json& member(const json& object, const char* key) {
  static const json absent;
  if (object.is_null()) return absent;
  if (!object.is_object()) throw bad_input(formatted("'{}' should be in an object", key));
  const auto found = object.find(std::string(key));  // whose length rules out most keys at once
  return found == object.end() ? absent : *found;
}

const json& list(const json& object, const char* key) {
  const auto& found = member(object, key);
  if (found.is_null() || found.is_array()) return found;
  throw bad_input(formatted("'{}' should be a list", key));
}

template <typename T>
void take(const json& object, const char* key, T& value) {
  const auto& found = member(object, key);
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    if (!found.is_null() && !found.is_number_integer()) {
      throw bad_input(formatted("'{}' should be a whole number", key));
    }
  }
  try {
    if (!found.is_null()) found.get_to(value);
  } catch (const json::type_error&) {
    throw bad_input(formatted("'{}' cannot be this {}", key, found.type_name()));
  }
}

template <typename T>
void take(const json& object, const char* key, std::optional<T>& value) {
  if (!member(object, key).is_null()) take(object, key, value.emplace());
}

template <typename T>
void take_sides(const json& object, per_side<T>& pair) {
  take(object, "base", pair.base);
  take(object, "target", pair.target);
}

/// Enumerators run from 0 to `last`.
template <typename Enum>
Enum named(const json& object, const char* key, Enum last, std::optional<Enum> fallback = {}) {
  const auto& found = member(object, key);
  if (found.is_null() && fallback) return *fallback;
  const auto* word = found.get_ptr<const std::string*>();
  if (const auto known = word ? enumerator_named(*word, last) : std::nullopt) return *known;
  throw bad_input(formatted("'{}' cannot be {}", key, json_text(found).substr(0, 80)));
}

compare::measure measure_in(const json& object) {
  using enum results::direction;
  compare::measure metric{.better = named<results::direction>(object, "better", unknown, lower)};
  take(object, "metric", metric.name);
  take(object, "unit", metric.unit);
  return metric;
}

void take_identity(const json& object, compare::state_comparison& state) {
  take(object, "suite", state.suite);
  take(object, "benchmark", state.id.benchmark);
  take(object, "device", state.id.device);
  const auto& axes = member(object, "axes");
  for (const auto& axis : axes.items()) {
    take(axes, axis.key().c_str(), state.id.axes.emplace_back(axis.key()).value);
  }
}

compare::explanation explanation_in(const json& object) {
  compare::explanation found;
  take(object, "summary", found.summary);
  for (const auto& pair : list(object, "work")) {
    auto& added = found.work.emplace_back();
    take(pair, "label", added.label);
    take_sides(pair, added.sides);
  }
  return found;
}

std::optional<results::gpu_description> gpu_in(const json& object) {
  const auto& gpu = member(object, "gpu");
  if (gpu.is_null()) return std::nullopt;
  results::gpu_description described;
  take(gpu, "name", described.name);
  take(gpu, "index", described.index);
  take(gpu, "uuid", described.uuid);
  take(gpu, "driver_version", described.driver_version);
  take(gpu, "cuda_version", described.cuda_version);
  return described;
}

compare::state_comparison state_in(const json& object) {
  compare::state_comparison state{.metric = measure_in(object),
                                  .status = named(object, "status", compare::status::wrong_output)};
  take_identity(object, state);
  take_sides(object, state.value);
  take(object, "reason", state.reason);
  state.gpu = gpu_in(object);
  take(object, "delta", state.delta);
  std::vector<double> interval;
  take(object, "interval", interval);
  if (interval.size() == 2) {
    state.tested = {.delta = state.delta.value_or(0), .low = interval[0], .high = interval[1]};
  }
  take(object, "threshold", state.threshold);
  take(object, "spread", state.spread);
  take(object, "peak_bandwidth", state.peak_bandwidth);
  take(object, "implausible", state.implausible);
  take(object, "unconfirmed", state.leaves_race_unfinished);
  if (!member(object, "accepted").is_null() && !state.is_broken()) {
    state.accepted = named(object, "accepted", compare::accepted_by::flag);
  }
  if (const auto& found = member(object, "explanation"); !found.is_null()) {
    state.explanation = explanation_in(found);
  }
  take_sides(member(object, "failed"), state.failed);
  take_sides(member(object, "noise"), state.noise);
  take_sides(member(object, "elements"), state.elements);
  take_sides(member(object, "bytes"), state.bytes);
  take_sides(member(object, "distribution"), state.distribution);
  take_sides(member(object, "repeats"), state.repeats);
  if (const auto& tail = member(object, "tail"); !tail.is_null())
    take_sides(tail, state.tail.emplace());
  for (const auto& round : list(object, "observations")) {
    auto& added = state.observations.emplace_back(named(round, "lead", compare::side::target));
    take(round, "log_ratio", added.log_ratio);
  }
  for (const auto& other : list(object, "others")) {
    auto& moved = state.others.emplace_back(measure_in(other));
    take_sides(other, moved.value);
    take(other, "delta", moved.delta);
  }
  return state;
}

results::machine hardware_in(const json& object) {
  results::machine hardware{.gpu = gpu_in(object)};
  const auto& cpu = member(object, "cpu");
  take(cpu, "name", hardware.cpu_name);
  take(cpu, "vendor", hardware.cpu_vendor);
  take(cpu, "cores", hardware.cpu_cores);
  take(cpu, "architecture", hardware.architecture);
  return hardware;
}

compare::shard_description shard_in(const json& object) {
  compare::shard_description shard;
  take(object, "index", shard.part.index);
  take(object, "count", shard.part.count);
  take(object, "race_states", shard.race_states);
  take(object, "states_digest", shard.states_digest);
  take(object, "thresholds_digest", shard.thresholds_digest);
  take(object, "programs_digest", shard.programs_digest);
  take(object, "positions", shard.positions);
  return shard;
}

compare::comparison heading_in(const json& root) {
  compare::comparison result{
      .kind = named<compare::source>(root, "kind", compare::source::files, compare::source::race),
      .hardware = hardware_in(member(root, "hardware")),
      .saved_verdict = named(root, "verdict", compare::verdict::unresolved)};
  for (const auto one : results::both_sides) {
    const auto& side = member(root, name(one));
    take(side, "label", result.sides[one].label);
    take(side, "sha", result.sides[one].sha);
    take(side, "uncommitted_hash", result.sides[one].uncommitted_hash);
    take(side, "machine", result.sides[one].machine);
  }
  for (const auto& suite : list(root, "suites")) {
    auto& added = result.suites.emplace_back();
    take(suite, "name", added.name);
    take(suite, "mode", added.mode);
    take(suite, "arguments", added.arguments);
    take(suite, "skimmed", added.skimmed);
  }
  if (const auto& pull = member(root, "pull_request"); !pull.is_null()) {
    auto& raced = result.pull_request.emplace();
    take(pull, "number", raced.number);
    take(pull, "url", raced.url);
    take(pull, "head", raced.head);
  }
  if (const auto& shard = member(root, "shard"); !shard.is_null()) result.shard = shard_in(shard);
  take(member(root, "acceptance"), "label", result.acceptance.label);
  take(member(root, "acceptance"), "patterns", result.acceptance.patterns);
  take(root, "threshold", result.threshold);
  result.method = compare::race_method(result.threshold);
  take(root, "method", result.method);
  take(root, "unfinished", result.unfinished);
  take(root, "toolkit", result.toolkit);
  take(root, "started_at", result.started_at);
  take(root, "command", result.command);
  take(root, "seed", result.seed);
  take(root, "budget_seconds", result.budget);
  take(root, "race_seconds", result.seconds);
  take(root, "redone_rounds", result.redone_rounds);
  take(root, "hide_below", result.hide_below);
  take(root, "warnings", result.warnings);
  take(root, "notes", result.notes);
  take(root, "folder", result.folder);
  take(root, "files", result.files);
  return result;
}
}  // namespace

compare::comparison read_comparison(const std::string& text) {
  const auto root = json::parse(text, nullptr, false);
  if (!root.is_object() || !member(root, "states").is_array()) {
    throw bad_input("this is no whole comparison: it needs a list of 'states', and plain numbers");
  }
  auto result = heading_in(root);
  std::set<std::string> suites;
  for (const auto& suite : result.suites) suites.insert(suite.name);
  for (const auto& state : root["states"]) {
    try {
      result.states.push_back(state_in(state));
    } catch (const bad_input& error) {
      throw bad_input(formatted("at states[{}]: {}", result.states.size(), error.what()));
    }
    if (const auto& suite = result.states.back().suite; suites.insert(suite).second) {
      result.suites.push_back({.name = suite});
    }
  }
  return result;
}
}  // namespace photofinish::report
