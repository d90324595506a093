#include "ab/round_file.hpp"

#include "ab/stored_fields.hpp"
#include "formats/limits.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <fstream>

namespace photofinish::results {
/// The library's macro would read an unknown word as the first value.
template <typename Enum>
Enum spelled(const ab::record& word, Enum last) {
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    if (word == ab::record(static_cast<Enum>(value))) return static_cast<Enum>(value);
  }
  throw bad_input(formatted("'{}' is an unknown word", word.get<std::string>()));
}

void to_json(ab::record& to, side one) { to = name(one); }
void to_json(ab::record& to, state_status status) { to = name(status); }
void to_json(ab::record& to, timer_kind timer) { to = metric_name(timer); }
void from_json(const ab::record& from, side& one) { one = spelled(from, side::target); }
void from_json(const ab::record& from, state_status& status) {
  status = spelled(from, state_status::failed);
}
void from_json(const ab::record& from, timer_kind& timer) {
  timer = spelled(from, timer_kind::whole_process);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(gpu_description, name, index, uuid, driver_version, cuda_version)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(state_ending, status, reason, elements, bytes, wrong_output,
                                   digest, peak_bandwidth)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(side_round, ending, blocks, timed_out, longest_step)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(state_round, lead, interleaved, sides)
}  // namespace photofinish::results

namespace photofinish::compare {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(shard_description, race_states, states_digest, thresholds_digest)
}  // namespace photofinish::compare

namespace photofinish::race {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(logged_state, rank, timer, device, round)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(logged_round, states, mode, gpu, notes, redone_rounds, seconds)
}  // namespace photofinish::race

namespace photofinish::ab {
namespace {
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

bool has_failed(const race::logged_state& state) {
  return std::ranges::any_of(results::both_sides, [&](results::side one) {
    const auto& side = state.round.sides[one];
    return side && side->ending.status == results::state_status::failed;
  });
}
}  // namespace

round_file::round_file(const fs::path& folder)
    : m_path(folder / name), m_file(open_for_appending(m_path)) {
  if (is_locked_elsewhere(m_file)) {
    throw bad_input(formatted("the race in {} is still running", folder.string()));
  }
  read(m_path);
}

bool round_file::is_in_use(const fs::path& folder) {
  return is_locked_elsewhere(descriptor(::open((folder / name).c_str(), O_WRONLY | O_CLOEXEC)));
}

void round_file::read(const fs::path& path) {
  if (fs::file_size(path) > formats::limits::bytes) {
    throw bad_input(
        formatted("{} is over the limit of {} bytes", path.string(), formats::limits::bytes));
  }
  std::ifstream lines(path);
  std::size_t number = 0;
  for (std::string line; std::getline(lines, line) && !lines.eof();) {
    m_whole_bytes += line.size() + 1;
    ++number;
    if (trimmed(line).empty()) continue;
    try {
      if (m_listed.states_digest.empty()) {
        record::parse(line).get_to(m_listed);
        continue;
      }
      const auto& round = m_rounds.emplace_back(record::parse(line).get<race::logged_round>());
      if (!std::ranges::all_of(round.states, can_be_judged)) {
        throw bad_input("a state lacks samples");
      }
      if (round.gpu) m_gpu_model = round.gpu->name;
    } catch (const std::exception& error) {
      throw damage_in(formatted("{}: line {}", path.string(), number), error);
    }
  }
  m_had_rounds = !m_rounds.empty();
}

void round_file::carry_over(const fs::path& from, const fs::path& to, bool keeps_failures) {
  round_file earlier;
  earlier.read(from / name);
  std::string rounds;
  for (auto& round : earlier.m_rounds) {
    if (!keeps_failures) std::erase_if(round.states, has_failed);
    if (!round.states.empty()) rounds += line_of(round);
  }
  write_file(to / name, line_of(earlier.m_listed) + rounds);
}

void round_file::start_over() {
  m_rounds.clear();
  m_had_rounds = false;
  m_gpu_model.clear();
}

void round_file::append(const std::string& line) {
  if (::ftruncate(m_file.get(), static_cast<off_t>(m_whole_bytes)) != 0) {
    throw_errno("cannot write " + m_path.string());
  }
  write_all(m_file.get(), line, m_path);
  m_whole_bytes += line.size();
}

std::vector<race::logged_round> round_file::begin(const compare::shard_description& listed) {
  if (!m_had_rounds) {
    m_whole_bytes = 0;
    append(line_of(listed));
  } else if (listed.states_digest != m_listed.states_digest) {
    throw bad_input(formatted("the programs now list other states ({}) than the race had ({})",
                              listed.race_states, m_listed.race_states));
  } else if (listed.thresholds_digest != m_listed.thresholds_digest) {
    throw bad_input("the states' thresholds have changed since the race began");
  }
  return std::exchange(m_rounds, {});
}

void round_file::add(const race::logged_round& round) { append(line_of(round)); }
}  // namespace photofinish::ab
