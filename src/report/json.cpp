#include "support/json.hpp"
#include "report/report.hpp"
#include "stats/blocks.hpp"
#include "stats/estimators.hpp"
#include "support/version.hpp"

// These formats are stored by users: keys may be added, but none may go or change its meaning.
namespace photofinish::report {
namespace {
json text_or_null(const std::string& text) { return text.empty() ? json() : json(text); }

json identity_json(const results::state_id& id) {
  json axes = json::object();
  for (const auto& axis : id.axes) axes[axis.name] = axis.value;
  return {{"benchmark", id.benchmark}, {"axes", axes}, {"device", or_null(id.device)}};
}

json identity_json(const std::string& suite, const results::state_id& id) {
  json object{{"suite", suite}};
  object.update(identity_json(id));
  return object;
}

template <typename T>
json sides_json(const compare::per_side<T>& pair) {
  return {{"base", pair.base}, {"target", pair.target}};
}

json hardware_json(const results::machine& hardware) {
  json gpu;
  if (hardware.gpu) {
    gpu = {{"name", hardware.gpu->name},
           {"index", hardware.gpu->index},
           {"uuid", hardware.gpu->uuid},
           {"driver_version", hardware.gpu->driver_version},
           {"cuda_version", hardware.gpu->cuda_version}};
  }
  const json cpu{{"name", hardware.cpu_name},
                 {"vendor", hardware.cpu_vendor},
                 {"cores", hardware.cpu_cores},
                 {"architecture", hardware.architecture}};
  return {{"gpu", gpu}, {"cpu", cpu}};
}

json side_json(const compare::side_description& side) {
  return {{"label", side.label},
          {"sha", text_or_null(side.sha)},
          {"uncommitted_hash", text_or_null(side.uncommitted_hash)}};
}

json state_json(const compare::state_comparison& state) {
  json object = identity_json(state.suite, state.id);
  object["metric"] = metric_name(state.timer);
  object["unit"] = "s";
  object["base"] = or_null(state.time.base);
  object["target"] = or_null(state.time.target);
  object["delta"] = or_null(state.delta);
  object["interval"] = state.tested ? json{state.tested->low, state.tested->high} : json();
  object["rounds"] = state.observations.size();
  object["status"] = name(state.status);
  object["reason"] = state.reason;
  object["failed"] = sides_json(state.failed);
  object["threshold"] = state.threshold;
  object["spread"] = state.was_judged() ? json(state.spread) : json();
  object["noise"] = {{"base", or_null(state.noise.base)}, {"target", or_null(state.noise.target)}};
  object["tail"] = state.tail ? sides_json(*state.tail) : json();
  object["elements"] = sides_json(state.elements);
  object["bytes"] = sides_json(state.bytes);
  json& rounds = object["observations"] = json::array();
  for (const auto& round : state.observations) {
    rounds.push_back({{"lead", name(round.lead)}, {"log_ratio", round.log_ratio}});
  }
  return object;
}

json document(const char* schema) { return {{"schema", schema}, {"version", version()}}; }

/// A line for each top-level key and for each state, which suits both grep and large suites.
std::string with_states(const json& head, const std::vector<json>& states) {
  std::string text = "{\n";
  for (const auto& entry : head.items()) {
    text += "  \"" + entry.key() + "\": " + json_text(entry.value()) + ",\n";
  }
  text += "  \"states\": [";
  for (const auto& state : states) {
    text += (&state == states.data() ? "\n    " : ",\n    ") + json_text(state);
  }
  return text + "\n  ]\n}\n";
}
}  // namespace

std::string json_view(const compare::comparison& result) {
  json head = document("photofinish.comparison/1");
  head["verdict"] = name(result.verdict());
  head["unfinished"] = text_or_null(result.unfinished);
  head["base"] = side_json(result.sides.base);
  head["target"] = side_json(result.sides.target);
  head["hardware"] = hardware_json(result.hardware);
  head["started_at"] = result.started_at;
  head["command"] = result.command;
  head["seed"] = result.seed;
  head["threshold"] = result.threshold;
  head["budget_seconds"] = result.budget;
  head["race_seconds"] = result.seconds;
  head["redone_rounds"] = result.redone_rounds;
  json& suites = head["suites"] = json::array();
  for (const auto& suite : result.suites) {
    suites.push_back({{"name", suite.name},
                      {"mode", text_or_null(suite.mode)},
                      {"arguments", suite.arguments},
                      {"skimmed", suite.skimmed}});
  }
  head["notes"] = result.notes;
  head["folder"] = result.folder;
  head["files"] = result.files;

  std::vector<json> states(result.states.size());
  std::ranges::transform(result.states, states.begin(), state_json);
  return with_states(head, states);
}

std::string json_view(const compare::calibration& result) {
  json head = document("photofinish.calibration/1");
  head["trustworthy"] = result.is_trustworthy();
  head["races"] = result.races;
  head["false_alarms"] = result.races_with_false_alarm;
  head["share_same"] = result.share_same;
  head["smallest_change"] = result.median_state().smallest_change;
  head["lag_1_correlation"] = result.lag_one.value;
  head["threshold"] = result.threshold;
  head["race_seconds"] = result.seconds;
  head["hardware"] = hardware_json(result.hardware);
  head["notes"] = result.notes;

  std::vector<json> states;
  for (const auto& state : result.states) {
    json& object = states.emplace_back(identity_json(state.suite, state.id));
    object["time"] = state.seconds;
    object["spread"] = state.spread;
    object["smallest_change"] = state.smallest_change;
    object["races"] = state.races;
    object["false_alarms"] = state.false_alarms;
    object["unresolved"] = state.unresolved;
  }
  return with_states(head, states);
}

std::string json_view(std::span<const results::state_run* const> run) {
  std::vector<json> states;
  for (const auto* state : run) {
    std::vector<double> round_means;
    round_means.reserve(state->rounds.size());
    for (const auto& blocks : state->rounds) {
      round_means.push_back(stats::mean(stats::all_samples(blocks)));
    }
    json& object = states.emplace_back(identity_json(state->id));
    object["status"] = name(state->ending.status);
    object["reason"] = state->ending.reason;
    object["metric"] = metric_name(state->timer);
    object["mean"] = round_means.empty() ? json() : json(stats::mean(round_means));
    object["elements"] = state->ending.elements;
    object["bytes"] = state->ending.bytes;
    object["rounds"] = state->rounds;
  }
  return with_states(document("photofinish.run/1"), states);
}
}  // namespace photofinish::report
