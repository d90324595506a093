#include "ab/resume_file.hpp"

#include "ab/stored_fields.hpp"
#include "report/report.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::compare {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(shard, index, count)
}  // namespace photofinish::compare

namespace photofinish::race {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(race_settings, budget, timeout, threshold, seed, in_turn,
                                   benchmarks, shard)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(gpu_settings, index, patience, allow_busy)
}  // namespace photofinish::race

namespace photofinish::workspace {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(cache_settings, place, cap)
}  // namespace photofinish::workspace

namespace photofinish::ab {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(build_request, target_folder, spares_users_folder, base_folder,
                                   allows_differences, cache)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(spread_request, most_gpus, slurm_shards, sbatch_options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(request, target, base, pull_request, executables, suites,
                                   selection, full, accepted, all_suites, explain, build, race, gpu,
                                   spread)

namespace {
constexpr const char* resume_schema = "photofinish.resume/1";
constexpr std::size_t most_settings_bytes = 16 << 20;

/// Branches and pull requests may move, and the user may go to another folder.
request pinned(request asked, const compare::comparison& heading) {
  asked.base = heading.sides.base.sha;
  if (heading.pull_request || !asked.target.empty()) asked.target = heading.sides.target.sha;
  if (heading.pull_request) asked.pull_request = heading.pull_request->url;
  if (auto& paths = asked.executables) {
    paths = {.base = fs::absolute(paths->base), .target = fs::absolute(paths->target)};
  }
  return asked;
}
}  // namespace

resume_file::resume_file(const fs::path& folder, const request& asked,
                         const compare::comparison& heading)
    : m_folder(folder), m_rounds(folder), m_asked(pinned(asked, heading)), m_heading(heading) {
  save();
}

resume_file::resume_file(const fs::path& folder) : m_folder(folder), m_rounds(folder) {
  const auto text = read_file(folder / name, most_settings_bytes);
  try {
    const auto saved = record::parse(text);
    if (saved.at("schema") != resume_schema)
      throw bad_input(formatted("it is not {}", resume_schema));
    saved.at("request").get_to(m_asked);
    m_heading = report::read_comparison(saved.at("heading").get<std::string>());
    saved.at("programs").get_to(m_programs);
    saved.at("shards").get_to(m_shards);
    saved.at("gpu_model").get_to(m_gpu_model);
    const auto& part = m_asked.race.shard;
    if (part && !part->is_valid()) throw bad_input("there is no shard " + describe(*part));
    if (std::max(m_shards, m_asked.spread.slurm_shards) > compare::shard::most) {
      throw bad_input("it has too many shards");
    }
  } catch (const std::exception& error) {
    throw damage_in((folder / name).string(), error);
  }
}

void resume_file::save() const {
  write_file(m_folder / name, line_of({{"schema", resume_schema},
                                       {"request", m_asked},
                                       {"heading", report::json_view(m_heading)},
                                       {"programs", m_programs},
                                       {"shards", m_shards},
                                       {"gpu_model", m_gpu_model}}));
}

void resume_file::set_programs(const program_digests& programs) {
  if (!m_rounds.had_rounds() && m_shards == 0) {
    m_programs = programs;
    return save();
  }
  const auto suite_name = &program_digests::value_type::first;
  if (!std::ranges::equal(programs, m_programs, {}, suite_name, suite_name)) {
    throw bad_input("the suites are not those that the race began with");
  }
  for (const auto& [suite, sides] : programs) {
    for (const auto one : results::both_sides) {
      if (sides[one] == m_programs[suite][one]) continue;
      throw bad_input(
          formatted("suite {}: the program on {}, or a library of its own, has changed since the "
                    "race began",
                    suite, results::name(one)));
    }
  }
}

void resume_file::set_spread(std::size_t shards, const std::string& gpu_model) {
  m_shards = shards;
  m_gpu_model = gpu_model;
  save();
}

void resume_file::close(bool was_cut_short, const std::string& folder_as_typed) const {
  if (was_cut_short) {
    progress::say("To go on: " + shell_line({"photofinish", "ab", "--resume", folder_as_typed}));
    return;
  }
  fs::remove(m_folder / name);
  fs::remove(m_folder / round_file::name);
}
}  // namespace photofinish::ab
