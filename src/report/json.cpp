#include "support/json.hpp"
#include "report/report.hpp"
#include "results/gpu_work_json.hpp"
#include "results/lookup.hpp"
#include "stats/blocks.hpp"
#include "stats/estimators.hpp"
#include "support/format.hpp"
#include "support/units.hpp"
#include "support/version.hpp"

// These formats are stored by users: keys may be added, but none may go or change its meaning.
namespace photofinish::report {
namespace {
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

json gpu_json(const results::gpu_description& gpu) {
  return {{"name", gpu.name},
          {"index", gpu.index},
          {"uuid", gpu.uuid},
          {"driver_version", gpu.driver_version},
          {"cuda_version", gpu.cuda_version}};
}

json hardware_json(const results::machine& hardware) {
  const json gpu = hardware.gpu ? gpu_json(*hardware.gpu) : json();
  const json cpu{{"name", hardware.cpu_name},
                 {"vendor", hardware.cpu_vendor},
                 {"cores", hardware.cpu_cores},
                 {"architecture", hardware.architecture}};
  return {{"gpu", gpu}, {"cpu", cpu}};
}

json side_json(const compare::side_description& side) {
  json object{{"label", side.label},
              {"sha", text_or_null(side.sha)},
              {"uncommitted_hash", text_or_null(side.uncommitted_hash)}};
  if (!side.machine.empty()) object["machine"] = side.machine;
  return object;
}

json shard_json(const compare::shard_description& shard) {
  json object{{"index", shard.part.index}, {"count", shard.part.count}};
  if (shard.states_digest.empty()) return object;
  object["race_states"] = shard.race_states;
  object["states_digest"] = shard.states_digest;
  object["thresholds_digest"] = shard.thresholds_digest;
  if (!shard.programs_digest.empty()) object["programs_digest"] = shard.programs_digest;
  object["positions"] = shard.positions;
  return object;
}

json measure_json(const compare::measure& metric) {
  return {{"metric", metric.name}, {"unit", metric.unit}, {"better", name(metric.better)}};
}

/// Six digits are plenty for a plot, and halve its size.
std::vector<double> rounded(std::vector<double> values) {
  for (double& value : values) value = parse_number(formatted("{:.6g}", value)).value_or(value);
  return values;
}

json moved_json(const compare::moved_metric& moved) {
  json object = measure_json(moved.metric);
  object.update(sides_json(moved.value));
  object["delta"] = or_null(moved.delta);
  return object;
}

json explanation_json(const compare::explanation& found) {
  json work = json::array();
  for (const auto& [label, sides] : found.work) {
    work.push_back({{"label", label}, {"base", sides.base}, {"target", sides.target}});
  }
  return {{"summary", found.summary}, {"work", work}};
}

json state_json(const compare::state_comparison& state) {
  json object = identity_json(state.suite, state.id);
  object.update(measure_json(state.metric));
  object["base"] = or_null(state.value.base);
  object["target"] = or_null(state.value.target);
  object["delta"] = or_null(state.delta);
  object["interval"] = state.tested ? json{state.tested->low, state.tested->high} : json();
  object["rounds"] = state.observations.size();
  object["status"] = name(state.status);
  object["reason"] = state.reason;
  if (state.gpu) object["gpu"] = gpu_json(*state.gpu);
  object["failed"] = sides_json(state.failed);
  object["threshold"] = state.threshold;
  object["spread"] =
      state.was_judged() && !state.observations.empty() ? json(state.spread) : json();
  object["noise"] = {{"base", or_null(state.noise.base)}, {"target", or_null(state.noise.target)}};
  object["tail"] = state.tail ? sides_json(*state.tail) : json();
  object["elements"] = sides_json(state.elements);
  object["bytes"] = sides_json(state.bytes);
  object["peak_bandwidth"] = state.peak_bandwidth > 0 ? json(state.peak_bandwidth) : json();
  object["implausible"] = state.implausible;
  object["unconfirmed"] = state.leaves_race_unfinished;
  if (state.accepted) object["accepted"] = name(*state.accepted);
  if (state.explanation) object["explanation"] = explanation_json(*state.explanation);
  object["distribution"] = {{"base", rounded(state.distribution.base)},
                            {"target", rounded(state.distribution.target)}};
  object["repeats"] = sides_json(state.repeats);
  object["others"] = json::array();
  for (const auto& moved : state.others) object["others"].push_back(moved_json(moved));
  json& rounds = object["observations"] = json::array();
  for (const auto& round : state.observations) {
    rounds.push_back({{"lead", name(round.lead)}, {"log_ratio", round.log_ratio}});
  }
  return object;
}

json document(const char* schema) { return {{"schema", schema}, {"version", version()}}; }

/// A line for each top-level key and for each state, which suits both grep and large suites.
std::string with_states(const json& head, const auto& states, auto to_json) {
  std::string text = "{\n";
  for (const auto& entry : head.items()) {
    text += "  \"" + entry.key() + "\": " + json_text(entry.value()) + ",\n";
  }
  text += "  \"states\": [";
  const char* separator = "\n    ";
  for (const auto& state : states) {
    text += std::exchange(separator, ",\n    ") + json_text(to_json(state));
  }
  return text += "\n  ]\n}\n";
}

json run_state_json(const results::state_run& state, std::optional<double> mean) {
  json object = identity_json(state.id);
  object["status"] = name(state.ending.status);
  object["reason"] = state.ending.reason;
  object["metric"] = metric_name(state.timer);
  object["mean"] = or_null(mean);
  object["elements"] = state.ending.elements;
  object["bytes"] = state.ending.bytes;
  if (state.ending.wrong_output) object["wrong_output"] = true;
  if (!state.ending.digest.empty()) object["digest"] = state.ending.digest;
  if (state.ending.peak_bandwidth > 0) object["peak_bandwidth"] = state.ending.peak_bandwidth;
  object["rounds"] = state.rounds;
  return object;
}

json recorded_state_json(const results::result_file& run, const results::state_run& state) {
  const auto* time = find_figure(run, state, metric_name(state.timer));
  json object = run_state_json(state, time != nullptr ? std::optional(time->value) : std::nullopt);
  if (time != nullptr) {
    object["deviation"] = or_null(time->deviation);
    object["samples"] = time->samples;
  }
  json& others = object["metrics"] = json::array();
  for (const auto& figure : state.figures) {
    if (&figure == time) continue;
    const auto& metric = run.metrics[figure.metric];
    others.push_back({{"name", metric.name},
                      {"unit", metric.unit},
                      {"better", name(metric.better)},
                      {"exact", metric.is_exact},
                      {"value", figure.value},
                      {"deviation", or_null(figure.deviation)},
                      {"samples", figure.samples}});
  }
  return object;
}
}  // namespace

std::string json_view(const compare::comparison& result) {
  json head = document("photofinish.comparison/1");
  head["verdict"] = name(result.verdict());
  head["unfinished"] = text_or_null(result.unfinished);
  head["kind"] = name(result.kind);
  head["method"] = result.method;
  head["base"] = side_json(result.sides.base);
  head["target"] = side_json(result.sides.target);
  if (const auto& pull = result.pull_request) {
    head["pull_request"] = {{"number", pull->number}, {"url", pull->url}, {"head", pull->head}};
  }
  if (const auto& [label, patterns] = result.acceptance; !label.empty() || !patterns.empty()) {
    head["acceptance"] = {{"label", text_or_null(label)}, {"patterns", patterns}};
  }
  if (result.shard) head["shard"] = shard_json(*result.shard);
  head["hardware"] = hardware_json(result.hardware);
  if (!result.toolkit.empty()) head["toolkit"] = result.toolkit;
  head["started_at"] = result.started_at;
  head["command"] = result.command;
  head["seed"] = result.seed;
  head["threshold"] = result.threshold;
  head["budget_seconds"] = result.budget;
  head["race_seconds"] = result.seconds;
  head["redone_rounds"] = result.redone_rounds;
  head["hide_below"] = result.hide_below;
  const auto means = result.geometric_means();
  json& suites = head["suites"] = json::array();
  for (const auto& suite : result.suites) {
    suites.push_back(
        {{"name", suite.name},
         {"mode", text_or_null(suite.mode)},
         {"arguments", suite.arguments},
         {"skimmed", suite.skimmed},
         {"geometric_mean", means.contains(suite.name) ? json(means.at(suite.name)) : json()}});
  }
  head["warnings"] = result.warnings;
  head["notes"] = result.notes;
  head["folder"] = result.folder;
  head["files"] = result.files;
  return with_states(head, result.states, state_json);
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

  return with_states(head, result.states, [](const auto& state) {
    json object = identity_json(state.suite, state.id);
    object["time"] = state.seconds;
    object["spread"] = state.spread;
    object["smallest_change"] = state.smallest_change;
    object["races"] = state.races;
    object["false_alarms"] = state.false_alarms;
    object["unresolved"] = state.unresolved;
    return object;
  });
}

std::string json_view(std::span<const results::state_run* const> run) {
  return with_states(document("photofinish.run/1"), run, [](const results::state_run* state) {
    std::vector<double> means;
    means.reserve(state->rounds.size());
    for (const auto& blocks : state->rounds)
      means.push_back(stats::mean(stats::all_samples(blocks)));
    return run_state_json(*state, means.empty() ? std::nullopt : std::optional(stats::mean(means)));
  });
}

std::string json_view(const results::result_file& run) {
  json head = document("photofinish.run/1");
  head["format"] = run.format;
  json& gpus = head["gpus"] = json::object();
  for (const auto& [index, gpu] : run.gpus) gpus[std::to_string(index)] = gpu;
  head["environment"] = run.environment;
  head["commit"] = run.commit;
  head["warnings"] = run.warnings;
  return with_states(head, run.states,
                     [&](const auto& state) { return recorded_state_json(run, state); });
}
}  // namespace photofinish::report
