#include "stats/estimators.hpp"
#include "support/json.hpp"
#include "support/units.hpp"
#include "support/version.hpp"
#include "transfer/report/phrases.hpp"
#include "transfer/report/views.hpp"

namespace photofinish::transfer {
namespace {
constexpr std::array shared_phases{phase::pack, phase::raw};
constexpr std::array candidate_phases{phase::compress, phase::send, phase::decompress,
                                      phase::serial, phase::pipelined};

const char* name_of(phase which) { return phase_names[static_cast<std::size_t>(which)]; }

std::vector<std::pair<std::string, std::string>> axes_of(const candidate& tried) {
  if (tried.is_per_column()) return {{"codec", codec_name(tried)}};
  return {{"codec", codec_name(tried)}, {"chunk_size", std::to_string(tried.chunk_bytes)}};
}

/// `of` is null for a phase that all trials share.
json state_of(const findings& found, phase which, const trial* of) {
  json state{{"benchmark", name_of(which)},
             {"axes", json::object()},
             {"device", nullptr},
             {"metric", "wall_time"},
             {"status", "measured"}};
  if (of != nullptr) {
    for (const auto& [axis, value] : axes_of(of->tried)) state["axes"][axis] = value;
  }
  const auto& failure = (of != nullptr ? *of : found.trials.front()).failure;
  if (!failure.empty() && (of != nullptr || pooled_seconds(found, which).empty())) {
    state.update({{"status", "failed"}, {"reason", failure}, {"wrong_output", true}});
    return state;
  }
  const auto seconds =
      of != nullptr ? job_seconds(found, *of, which) : pooled_seconds(found, which);
  const double bytes = busiest_raw_bytes(found);
  state["mean"] = stats::mean(seconds);
  state["bytes"] = static_cast<std::uint64_t>(bytes);
  state["rounds"][0][0] = seconds;
  state["metrics"][0] = {{"name", "byte_rate"},
                         {"unit", "B/s"},
                         {"better", "higher"},
                         {"value", bytes / stats::mean(seconds)}};
  if (which == phase::send && of != nullptr) {
    state["metrics"][1] = {{"name", "wire_bytes"},
                           {"unit", "B"},
                           {"better", "lower"},
                           {"exact", true},
                           {"value", model_of(found, *of).wire_bytes}};
  }
  return state;
}

json states_of(const findings& found) {
  json states;
  for (const auto which : shared_phases) states.push_back(state_of(found, which, nullptr));
  for (const auto& each : found.trials) {
    for (const auto which : candidate_phases) states.push_back(state_of(found, which, &each));
  }
  return states;
}

json rank_json(const rank_facts& rank) {
  json made{{"host", rank.host},
            {"gpu", nullptr},
            {"library", rank.library},
            {"route", rank.route},
            {"source", rank.source},
            {"raw_bytes", rank.counts.raw_bytes},
            {"columns", rank.counts.columns},
            {"rows", rank.counts.rows},
            {"nulls", rank.counts.nulls},
            {"buffers", rank.buffer_names}};
  if (rank.gpu) {
    made["gpu"] = {{"name", rank.gpu->name},
                   {"index", rank.gpu->index},
                   {"pci_address", rank.gpu->pci_address},
                   {"memory_bytes", rank.gpu->memory_bytes}};
  }
  for (std::size_t role = 0; role < leaf_role_names.size(); ++role) {
    made["bytes_by_role"][leaf_role_names[role]] = rank.counts.bytes_by_role[role];
  }
  return made;
}

json rank_trial_json(const findings& found, const rank_trial& own, bool is_per_column) {
  json made{{"wire_bytes", own.wire_bytes}, {"segments", own.segments}, {"runs", json::array()}};
  for (const auto& run : own.runs) {
    json times{{"warm_up", made["runs"].size() < found.warm_ups}};
    for (std::size_t at = 0; at < phase_names.size(); ++at)
      times[phase_names[at]] = run.seconds[at];
    made["runs"].push_back(times);
  }
  if (!is_per_column) return made;
  made["codecs"] = json::array();
  for (const auto& chosen : own.codecs) {
    const bool has_elements = chosen.kind == algorithm::cascaded;
    made["codecs"].push_back(
        {{"codec", name(chosen.kind)},
         {"chunk_size", chosen.kind == algorithm::none ? json() : json(chosen.chunk_bytes)},
         {"element_bytes", has_elements ? json(chosen.element_bytes) : json()}});
  }
  return made;
}

json gain_json(const speed_up& gain) {
  return {{"speed_up", gain.value},
          {"interval", gain.interval ? json{gain.interval->low, gain.interval->high} : json()}};
}

json identity_json(const candidate& tried) {
  return {{"codec", codec_name(tried)},
          {"chunk_size", tried.is_per_column() ? json() : json(tried.chunk_bytes)}};
}

json trial_json(const findings& found, const trial& of) {
  auto made = identity_json(of.tried);
  made["verified"] = of.failure.empty();
  if (!of.failure.empty()) return made;
  made["ratio"] = or_null(compression_ratio(found, of));
  made["lanes"] = of.lanes;
  for (std::size_t at = 0; at < phase_names.size(); ++at) {
    made["median_seconds"][phase_names[at]] = median_job_seconds(found, of, static_cast<phase>(at));
  }
  for (const auto how : {schedule::serial, schedule::pipelined}) {
    auto& figures = made[name_of(phase_of(how))] = gain_json(speed_up_of(found, of, how));
    figures["break_even"] = or_null(model_of(found, of).break_even(how));
    figures["paced_break_even"] =
        or_null(how == schedule::serial ? of.paced_serial : of.paced_pipelined);
  }
  for (const auto& own : of.ranks) {
    made["ranks"].push_back(rank_trial_json(found, own, of.tried.is_per_column()));
  }
  return made;
}

json transfer_json(const findings& found) {
  json made{{"verdict", verdict_names[static_cast<std::size_t>(verdict_of(found))]},
            {"answer", answer_in_words(found)},
            {"best", nullptr},
            {"device", found.on == processor::gpu ? "gpu" : "cpu"},
            {"transport", found.transport},
            {"allocator", found.allocator},
            {"packing", packing_names[static_cast<std::size_t>(found.packing)]},
            {"codec_options",
             {{"level", found.settings.level},
              {"rle", found.settings.rle_passes},
              {"delta", found.settings.delta_passes},
              {"bitpack", found.settings.bitpack},
              {"element_bytes", or_null(found.element_bytes)}}},
            {"segment_bytes", found.segment_bytes == 0 ? json() : json(found.segment_bytes)},
            {"paced_link_rate", or_null(found.link_rate)},
            {"exchanges", found.exchanges},
            {"notes", found.notes}};
  if (const auto all = ranking(found); !all.empty()) {
    made["best"] = identity_json(all.front().of->tried);
    made["best"]["schedule"] = name_of(phase_of(all.front().how));
    made["best"].update(gain_json(all.front().gain));
  }
  for (const auto& rank : found.ranks) made["ranks"].push_back(rank_json(rank));
  for (const auto& each : found.trials) made["trials"].push_back(trial_json(found, each));
  return made;
}
}  // namespace

std::string as_json(const findings& found) {
  const auto& first = found.ranks.front();
  // `compare` warns where two files differ in these.
  const json environment{{"host", first.host},
                         {"ranks", std::to_string(found.ranks.size())},
                         {"codecs", first.gpu ? first.gpu->name : "CPU"},
                         {"transport", first.library + ", " + first.route},
                         {"link", found.link_rate ? link_text(found) : "not paced"},
                         {"input", first.source + ", " + format_bytes(busiest_raw_bytes(found))}};
  return json_text({{"schema", "photofinish.run/1"},
                    {"version", version()},
                    {"environment", environment},
                    {"states", states_of(found)},
                    {"transfer", transfer_json(found)}},
                   1) +
         "\n";
}

std::string state_listing(const std::vector<candidate>& candidates) {
  std::string text;
  for (const auto which : shared_phases) text += std::string("state ") + name_of(which) + "\n";
  for (const auto& tried : candidates) {
    for (const auto which : candidate_phases) {
      text += std::string("state ") + name_of(which);
      for (const auto& [axis, value] : axes_of(tried)) text += " " + axis + "=" + value;
      text += "\n";
    }
  }
  return text;
}
}  // namespace photofinish::transfer
