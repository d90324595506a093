#include "support/json.hpp"

#include "support/version.hpp"
#include "tuner/tuning.hpp"

namespace photofinish::tuner {
namespace {
json knobs_json(const tune::space& variants, const variant& values) {
  auto knobs = json::object();
  for (std::size_t k = 0; k < values.size(); ++k) knobs[variants.knobs[k].name] = values[k];
  return knobs;
}

json race_json(const candidate& one) {
  if (one.cells.empty()) return {};
  auto cells = json::array();
  for (const auto& cell : one.cells) {
    cells.push_back({{"cell", cell.label},
                     {"unseen", cell.is_unseen},
                     {"base_seconds", cell.base},
                     {"seconds", cell.target},
                     {"speedup", cell.speedup}});
  }
  return {{"mean", one.mean_speedup()},
          {"worst", one.worst_cell().speedup},
          {"worst_cell", one.worst_cell().label},
          {"rounds", one.rounds},
          {"cells", cells}};
}

json candidate_json(const tune::space& variants, const candidate& one) {
  const auto& values = one.searched.values;
  return {{"variant", variants.name_of(values)},
          {"knobs", knobs_json(variants, values)},
          {"defines", variants.definitions(values)},
          {"status", name(one.status)},
          {"reason", text_or_null(one.cause)},
          {"search", {{"mean", one.searched.mean}, {"worst", one.searched.worst}}},
          {"race", race_json(one)}};
}

json group_json(const tune::space& variants, const group_result& one) {
  json winner;
  auto others = json::array();
  for (const auto& raced : one.candidates) {
    (winner.is_null() ? winner : others.emplace_back()) = candidate_json(variants, raced);
  }
  return {{"name", one.group.name},
          {"axes", one.group.combinations},
          {"status", name(one.status())},
          {"before", one.before ? knobs_json(variants, *one.before) : json()},
          {"winner", winner},
          {"also_raced", others},
          {"template", text_or_null(one.filled_template)}};
}

json search_json(const tuning& result) {
  auto outcomes = json::object();
  for (const auto& [kind, count] : result.outcomes) outcomes[name(kind)] = count;
  auto failures = json::array();
  for (const auto& [values, failure] : result.failures) {
    failures.push_back({{"variant", result.variants.name_of(values)},
                        {"status", name(failure.outcome)},
                        {"reason", failure.reason}});
  }
  return {{"strategy",
           std::array{"model", "random", "exhaustive"}[static_cast<std::size_t>(result.strategy)]},
          {"seed", result.seed},
          {"workers", result.workers},
          {"arguments", result.searched},
          {"variants", or_null(result.space_size)},
          {"tried", result.tried},
          {"resumed", result.resumed},
          {"outcomes", outcomes},
          {"failures", failures}};
}
}  // namespace

std::string json_view(const tuning& result) {
  auto groups = json::array();
  for (const auto& one : result.groups) groups.push_back(group_json(result.variants, one));
  const auto& subject = result.study;
  const json all{{"schema", "photofinish.tuning/1"},
                 {"release", version()},
                 {"benchmark", subject.benchmark},
                 {"machine",
                  {{"gpu", text_or_null(subject.gpu)},
                   {"sm", result.sm},
                   {"driver", text_or_null(subject.driver)},
                   {"cuda", text_or_null(subject.cuda)},
                   {"toolkit", text_or_null(subject.toolkit)},
                   {"cpu", text_or_null(subject.cpu)}}},
                 {"budget", result.budget},
                 {"seconds", result.seconds},
                 {"tolerance", result.tolerance},
                 {"search", search_json(result)},
                 {"unseen_arguments", or_null(result.unseen)},
                 {"groups", groups},
                 {"header", text_or_null(result.header)},
                 {"written", result.is_written},
                 {"trials", result.trials_file},
                 {"notes", result.notes},
                 {"unfinished", text_or_null(result.unfinished)}};
  return json_text(all, 2) + "\n";
}
}  // namespace photofinish::tuner
