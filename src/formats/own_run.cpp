#include "formats/metrics.hpp"
#include "formats/readers.hpp"

#include <cmath>

namespace photofinish::formats {
namespace {
using results::direction;
using results::state_status;
using results::timer_kind;

/// The one of three enumerators that has this name.
template <typename Enum>
Enum named(json_value word, const char* (*name_of)(Enum)) {
  const auto name = [&](int position) { return std::string(name_of(static_cast<Enum>(position))); };
  for (int position = 0; position < 3; ++position) {
    if (word.text() == name(position)) return static_cast<Enum>(position);
  }
  word.expected((name(0) + ", " + name(1) + " or " + name(2)).c_str());
}

int device_in(json_value place, std::string_view text) {
  const auto index = device_index(parse_any_number(text));
  if (!index) place.fail("not a device's index");
  return *index;
}

results::state_id identity_of(json_value state) {
  results::state_id id{.benchmark = std::string(state["benchmark"].text())};
  for (const auto axis : state["axes"].members()) {
    id.axes.push_back({std::string(axis.key()), std::string(axis.text())});
  }
  if (const auto device = state["device"]; !device.is_null()) {
    id.device = device_in(device, device.text());
  }
  return id;
}

results::state_ending ending_of(json_value state) {
  const double peak = state["peak_bandwidth"].optional_number().value_or(0);
  return {.status = named<state_status>(state["status"], results::name),
          .reason = std::string(state["reason"].text_or_empty()),
          .elements = state["elements"].count(),
          .bytes = state["bytes"].count(),
          .wrong_output = state["wrong_output"].flag(),
          .digest = std::string(state["digest"].text_or_empty()),
          .peak_bandwidth = std::isfinite(peak) && peak > 0 ? peak : 0};
}

/// Rounds are independent and samples within one are not, so several rounds count as their means.
reading spread_of(const std::vector<results::round_samples>& rounds) {
  std::vector<double> means;
  reading last;
  for (const auto& blocks : rounds) {
    std::vector<double> samples;
    for (const auto& block : blocks) samples.insert(samples.end(), block.begin(), block.end());
    if (samples.empty()) continue;
    last = reading_of(samples);
    means.push_back(last.value);
  }
  return means.size() > 1 ? reading_of(means) : last;
}

void add_time(file_builder& out, json_value state) {
  std::vector<results::round_samples> rounds;
  for (const auto round : state["rounds"].items()) {
    auto& blocks = rounds.emplace_back();
    for (const auto block : round.items()) blocks.push_back(block.numbers());
  }
  auto time = spread_of(rounds);
  time.value = state["mean"].optional_number().value_or(NAN);
  const auto deviation = state["deviation"].optional_number();
  if (const auto samples = state["samples"].count(); samples > 0 || deviation) {
    time.deviation = deviation;
    time.samples = samples;
  }
  out.add_figure(time_metric(metric_name(out.state().timer)), time);
  if (out.wants_samples()) out.state().rounds = std::move(rounds);
}

void add_figure(file_builder& out, json_value figure) {
  const auto better = figure["better"];
  out.add_figure(
      {.name = std::string(figure["name"].text()),
       .unit = std::string(figure["unit"].text_or_empty()),
       .better = better.is_null() ? direction::unknown : named<direction>(better, results::name),
       .is_exact = figure["exact"].flag()},
      {figure["value"].optional_number().value_or(NAN), figure["deviation"].optional_number(),
       figure["samples"].count()});
}
}  // namespace

results::result_file read_own_run(json_value root, file_builder out) {
  auto& file = out.file();
  file.commit = root["commit"].text_or_empty();
  for (const auto gpu : root["gpus"].members()) file.gpus[device_in(gpu, gpu.key())] = gpu.text();
  for (const auto fact : root["environment"].members()) {
    file.environment[std::string(fact.key())] = fact.text();
  }
  const auto states = root["states"];
  if (states.is_missing()) states.expected("a list");
  for (const auto state : states.items()) {
    auto& run = out.add_state();
    run.id = identity_of(state);
    run.ending = ending_of(state);
    run.timer = run.id.device ? timer_kind::cuda_events : timer_kind::whole_process;
    if (const auto metric = state["metric"]; !metric.is_null()) {
      run.timer = named<timer_kind>(metric, results::metric_name);
    }
    if (run.ending.status != state_status::measured) continue;
    add_time(out, state);
    for (const auto figure : state["metrics"].items()) add_figure(out, figure);
  }
  return out.finish("photofinish");
}
}  // namespace photofinish::formats
