#include "tuner/search/recording.hpp"

#include "tune/record.hpp"
#include "workspace/placeholders.hpp"

#include <cmath>

namespace photofinish::tuner {
namespace {
tune::record record_of(const std::vector<const group*>& groups, const tune::space& variants,
                       const scoreboard& board) {
  tune::record measured;
  for (const auto& knob : variants.knobs) measured.knob_names.push_back(knob.name);
  for (const auto& [values, known] : board.records()) {
    if (!known.was_tried()) continue;
    auto worst = outcome::measured;
    for (const auto* one : groups) worst = std::max(worst, known.outcome_in(one));
    auto& trial = measured.trials.emplace_back(tune::recorded_trial{
        .values = values, .status = worst == outcome::measured ? "ok" : name(worst)});
    if (worst != outcome::measured) continue;
    double product = 1;
    for (const auto* one : groups) product *= known.standings.at(one->name).mean;
    trial.score = std::pow(product, 1.0 / static_cast<double>(groups.size()));
  }
  return measured;
}
}  // namespace

void write_records(const fs::path& pattern, const tune::space& variants, const grid& states,
                   const scoreboard& board) {
  std::map<std::string, std::vector<const group*>> files;
  for (const auto& one : states.groups) {
    files[workspace::expand(pattern.string(), {{"group", {file_name_for(one.name)}}})].push_back(
        &one);
  }
  for (const auto& [file, groups] : files) {
    write_file(file, tune::to_csv(record_of(groups, variants, board)));
  }
}
}  // namespace photofinish::tuner
