#include "harness/isolation/journal.hpp"

#include "harness/isolation/watch.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/json.hpp"
#include "support/process.hpp"

#include <cstring>

// An entry is its length and then CBOR, which unlike JSON text keeps infinities and stray bytes.
namespace photofinish::harness::journal {
namespace {
std::uint64_t position = 0;

// Each list of fields serves both directions.
void outcome_fields(auto& outcome, auto each) {
  each(outcome.skip_reason, outcome.failed, outcome.wrong_output, outcome.stops_benchmark,
       outcome.output_digest);
}
void sample_fields(auto& samples, auto each) {
  each(samples.timer, samples.cpu, samples.gpu, samples.sm_clock);
}
void settings_fields(auto& settings, auto each) {
  each(settings.min_samples, settings.cold_warmup_runs, settings.cold_max_warmup_walltime,
       settings.batch_target_time, settings.skip_time, settings.timeout);
}

auto into(json& list) {
  return [&list](const auto&... fields) { (list.push_back(fields), ...); };
}
auto from(const json& list) {
  return [&list](auto&... fields) {
    std::size_t next = 0;
    (list.at(next++).get_to(fields), ...);
  };
}

json pack(const nvbench::summary& figure) {
  json packed{{"tag", figure.get_tag()}, {"values", json::object()}};
  for (const auto& name : figure.get_names()) {
    std::visit([&](const auto& held) { packed["values"][name] = held; }, figure.get_value(name));
  }
  return packed;
}

nvbench::summary unpack_summary(const json& packed) {
  nvbench::summary figure(packed.at("tag"));
  for (const auto& [name, value] : packed.at("values").items()) {
    if (value.is_number_integer()) figure.set_int64(name, value);
    if (value.is_number_float()) figure.set_float64(name, value);
    if (value.is_string()) figure.set_string(name, value);
  }
  return figure;
}

void read_next(void* data, std::size_t size) {
  const auto count = ::pread(shared_watch->journal_file, data, size, static_cast<off_t>(position));
  if (std::cmp_not_equal(count, size)) throw_errno("cannot read the results so far");
  position += size;
}
}  // namespace

void append(const nvbench::state& ended, const log_lines& log) {
  if (shared_watch == nullptr) return;
  json entry{{"name", ended.get_short_description()},
             {"log", log},
             {"elements", ended.get_element_count()},
             {"bytes", ended.get_global_memory_rw_bytes()},
             {"summaries", json::array()},
             {"samples", json::array()}};
  outcome_fields(ended.get_outcome(), into(entry["outcome"]));
  settings_fields(ended.get_settings(), into(entry["settings"]));
  for (const auto& figure : ended.get_summaries()) entry["summaries"].push_back(pack(figure));
  for (const auto& set : ended.get_samples())
    sample_fields(set, into(entry["samples"].emplace_back()));

  std::string bytes(sizeof(std::uint64_t), '\0');
  json::to_cbor(entry, bytes);
  const std::uint64_t size = bytes.size() - sizeof size;
  std::memcpy(bytes.data(), &size, sizeof size);
  // Over anything that a worker left half written.
  ::lseek(shared_watch->journal_file, static_cast<off_t>(position), SEEK_SET);
  write_all(shared_watch->journal_file, bytes, "the results so far");
  position = shared_watch->journal_bytes += bytes.size();
}

std::optional<log_lines> restore(nvbench::state& next) {
  if (shared_watch == nullptr || position == shared_watch->journal_bytes) return std::nullopt;
  std::uint64_t size = 0;
  read_next(&size, sizeof size);
  std::string bytes(size, '\0');
  read_next(bytes.data(), size);
  const auto entry = json::from_cbor(bytes);
  if (entry.at("name") != next.get_short_description()) {
    throw std::runtime_error(formatted(
        "cannot go on after a crash, since the program's states differ each time it starts: {} "
        "has taken the place of {}",
        next.get_short_description(), entry.at("name").get<std::string>()));
  }

  next.set_element_count(entry.at("elements"));
  next.set_global_memory_rw_bytes(entry.at("bytes"));
  auto& outcome = next.get_outcome();
  outcome_fields(outcome, from(entry.at("outcome")));
  settings_fields(next.get_settings(), from(entry.at("settings")));
  for (const auto& packed : entry.at("summaries")) {
    next.get_summaries().push_back(unpack_summary(packed));
  }
  for (const auto& set : entry.at("samples"))
    sample_fields(outcome.samples.emplace_back(), from(set));
  return entry.at("log").get<log_lines>();
}

std::optional<std::string> take_cause_of_death() {
  if (shared_watch == nullptr) return std::nullopt;
  const auto end = std::exchange(shared_watch->last_fatality, {});
  if (!end.happened) return std::nullopt;
  auto cause = end.hung ? formatted("it hung: no progress in {:g} s, its --deadline",
                                    shared_watch->deadline.load())
                        : "its process " + exit_status::of(end.wait_status).describe();
  const std::string error = shared_watch->latest_error.data();
  return error.empty() ? cause : error + "; then " + cause;
}

bool has_nothing_to_tell() {
  return shared_watch == nullptr ||
         (position == shared_watch->journal_bytes && !shared_watch->last_fatality.happened);
}
}  // namespace photofinish::harness::journal
