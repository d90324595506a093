#include "ab/resume_file.hpp"

#include "formats/limits.hpp"
#include "report/report.hpp"
#include "support/format.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <fstream>

// The library's macros write and read each field under its own name, so these are a stored format.
template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(nlohmann::json& to, const std::optional<T>& value) {
    if (value) to = *value;
  }
  static void from_json(const nlohmann::json& from, std::optional<T>& value) {
    if (!from.is_null()) value = from.get<T>();
  }
};

namespace photofinish::results {
template <typename T>
void to_json(nlohmann::json& to, const per_side<T>& pair) {
  to = {{"base", pair.base}, {"target", pair.target}};
}
template <typename T>
void from_json(const nlohmann::json& from, per_side<T>& pair) {
  for (const auto one : both_sides) pair[one] = from.at(name(one)).get<T>();
}
NLOHMANN_JSON_SERIALIZE_ENUM(side, {{side::base, "base"}, {side::target, "target"}})
NLOHMANN_JSON_SERIALIZE_ENUM(state_status, {{state_status::failed, "failed"},
                                            {state_status::measured, "measured"},
                                            {state_status::skipped, "skipped"}})
NLOHMANN_JSON_SERIALIZE_ENUM(timer_kind, {{timer_kind::cuda_events, "gpu_time"},
                                          {timer_kind::cpu_clock, "cpu_time"},
                                          {timer_kind::whole_process, "wall_time"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(gpu_description, name, index, uuid, driver_version, cuda_version)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(state_ending, status, reason, elements, bytes, wrong_output,
                                   digest, peak_bandwidth)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(side_round, ending, blocks, timed_out, longest_step)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(state_round, lead, interleaved, sides)
}  // namespace photofinish::results

namespace photofinish::compare {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(shard, index, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(shard_description, race_states, states_digest, thresholds_digest)
}  // namespace photofinish::compare

namespace photofinish::race {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(logged_state, rank, timer, device, round)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(logged_round, states, mode, gpu, notes, redone_rounds, seconds)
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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(request, target, base, pull_request, executables, suites,
                                   selection, full, accepted, all_suites, explain, build, race, gpu)

namespace {
using record = nlohmann::json;

constexpr const char* schema = "photofinish.resume/1";

std::string line_of(const record& value) {
  return value.dump(-1, ' ', false, record::error_handler_t::replace) + "\n";
}

/// Main may move, and the user may go to another folder.
request pinned(request asked, const compare::comparison& heading) {
  asked.base = heading.sides.base.sha;
  if (heading.pull_request) asked.pull_request = heading.pull_request->url;
  if (auto& paths = asked.executables) {
    paths = {.base = fs::absolute(paths->base), .target = fs::absolute(paths->target)};
  }
  return asked;
}

/// A file system without locks does not stop a race.
bool is_locked_elsewhere(const descriptor& file) {
  return ::flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

bool can_be_judged(const race::logged_state& state) {
  const auto is_measured = [](const auto& side) {
    return side && side->ending.status == results::state_status::measured;
  };
  const auto has_samples = [](const results::round_samples& blocks) {
    return !blocks.empty() && std::ranges::none_of(blocks, &std::vector<double>::empty);
  };
  const auto& [base, target] = state.round.sides;
  if (!base || !target || !is_measured(base) || !is_measured(target)) return true;
  return has_samples(base->blocks) && has_samples(target->blocks) &&
         (!state.round.interleaved || base->blocks.size() == target->blocks.size());
}
}  // namespace

resume_file::resume_file(const fs::path& folder, const request& asked,
                         const compare::comparison& heading)
    : m_path(folder / name),
      m_file(open_for_appending(m_path)),
      m_asked(pinned(asked, heading)),
      m_heading(heading) {
  ::flock(m_file.get(), LOCK_EX);
  append(line_of({{"schema", schema},
                  {"request", m_asked},
                  {"heading", record::parse(report::json_view(heading))}}));
}

resume_file::resume_file(const fs::path& folder)
    : m_path(folder / name), m_file(open_for_appending(m_path)) {
  if (is_locked_elsewhere(m_file)) {
    throw bad_input(formatted("the race in {} is still running", folder.string()));
  }
  if (fs::file_size(m_path) > formats::limits::bytes) {
    throw bad_input(
        formatted("{} is over the limit of {} bytes", m_path.string(), formats::limits::bytes));
  }
  std::ifstream lines(m_path);
  std::size_t number = 0;
  for (std::string line; std::getline(lines, line) && !lines.eof();) {
    const auto damage = [&](const std::exception& error) {
      return bad_input(formatted("cannot go on from {}: line {}: {}", m_path.string(), number,
                                 printable(shortened(error.what(), 200))));
    };
    try {
      read(line, ++number);
    } catch (const record::exception& error) {
      throw damage(error);
    } catch (const bad_input& error) {
      throw damage(error);
    }
    m_whole_bytes += line.size() + 1;
  }
  if (number == 0) throw bad_input(formatted("{} holds no race", m_path.string()));
}

bool resume_file::is_in_use(const fs::path& folder) {
  return is_locked_elsewhere(descriptor(::open((folder / name).c_str(), O_WRONLY | O_CLOEXEC)));
}

void resume_file::read(const std::string& line, std::size_t number) {
  const auto value = record::parse(line);
  if (number == 1) {
    if (value.at("schema") != schema) throw bad_input(formatted("it is not {}", schema));
    value.at("request").get_to(m_asked);
    m_heading = report::read_comparison(value.at("heading").dump());
    const auto& part = m_asked.race.shard;
    if (part && !part->is_valid()) throw bad_input("there is no shard " + describe(*part));
  } else if (number == 2) {
    value.at("states").get_to(m_listed.emplace());
    value.at("programs").get_to(m_programs);
  } else {
    m_gpu = value.get_to(m_rounds.emplace_back()).gpu;
    if (!std::ranges::all_of(m_rounds.back().states, can_be_judged)) {
      throw bad_input("a state lacks samples");
    }
  }
}

void resume_file::append(const std::string& line) {
  if (::ftruncate(m_file.get(), static_cast<off_t>(m_whole_bytes)) != 0) {
    throw_errno("cannot write " + m_path.string());
  }
  write_all(m_file.get(), line, m_path);
  m_whole_bytes += line.size();
}

void resume_file::set_programs(const program_digests& programs) {
  if (!m_listed) m_programs = programs;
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

std::vector<race::logged_round> resume_file::begin(const compare::shard_description& listed) {
  if (!m_listed) {
    append(line_of({{"states", listed}, {"programs", m_programs}}));
  } else if (listed.states_digest != m_listed->states_digest) {
    throw bad_input(formatted("the programs now list other states ({}) than the race had ({})",
                              listed.race_states, m_listed->race_states));
  } else if (listed.thresholds_digest != m_listed->thresholds_digest) {
    throw bad_input("the states' thresholds have changed since the race began");
  }
  return std::exchange(m_rounds, {});
}

void resume_file::add(const race::logged_round& round) { append(line_of(round)); }
}  // namespace photofinish::ab
