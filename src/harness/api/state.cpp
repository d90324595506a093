#include <nvbench/benchmark_base.cuh>
#include <nvbench/state.cuh>

#include "harness/axes.hpp"
#include "harness/isolation/watch.hpp"
#include "harness/measure/output_checks.hpp"
#include "harness/measure/summaries.hpp"
#include "harness/run/session.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

namespace nvbench {
using photofinish::formatted;
namespace harness = photofinish::harness;

namespace {
constexpr std::size_t most_summaries = 1024;

bool holds(const named_values& values, const std::string& name, named_values::type type) {
  return values.has_value(name) && values.get_type(name) == type;
}

void show_count(state& owner, const char* tag_prefix, std::string column, const char* hint,
                std::size_t count) {
  if (column.empty()) return;
  auto tag = tag_prefix + column;
  harness::add_figure(owner, {.tag = std::move(tag), .name = std::move(column), .hint = hint},
                      static_cast<int64_t>(count));
}

auto& find_summary(auto& summaries, std::string_view key) {
  auto found = std::ranges::find(summaries, key, &summary::get_tag);
  if (found == summaries.end()) {
    found = std::ranges::find_if(summaries, [&](const summary& candidate) {
      return holds(candidate, "name", named_values::type::string) &&
             candidate.get_string("name") == key;
    });
  }
  if (found != summaries.end()) return *found;
  throw std::runtime_error(formatted("no summary has the tag or name '{}'", key));
}

std::string bold_if(bool color, const std::string& text) {
  return color ? "\033[1m" + text + "\033[0m" : text;
}
}  // namespace

state::state(const benchmark_base& benchmark, named_values axis_values,
             std::optional<device_info> device, std::size_t type_config_index)
    : m_benchmark(&benchmark),
      m_axis_values(std::move(axis_values)),
      m_device(device),
      m_type_config_index(type_config_index) {
  m_settings = benchmark.get_settings();
}

state::state(state&&) noexcept = default;
state& state::operator=(state&&) noexcept = default;
state::~state() = default;

int64_t state::get_int64(const std::string& axis) const { return m_axis_values.get_int64(axis); }

float64_t state::get_float64(const std::string& axis) const {
  return m_axis_values.get_float64(axis);
}

const std::string& state::get_string(const std::string& axis) const {
  return m_axis_values.get_string(axis);
}

int64_t state::get_int64_or_default(const std::string& axis, int64_t fallback) const {
  return holds(m_axis_values, axis, named_values::type::int64) ? get_int64(axis) : fallback;
}

float64_t state::get_float64_or_default(const std::string& axis, float64_t fallback) const {
  return holds(m_axis_values, axis, named_values::type::float64) ? get_float64(axis) : fallback;
}

const std::string& state::get_string_or_default(const std::string& axis,
                                                const std::string& fallback) const {
  if (holds(m_axis_values, axis, named_values::type::string)) return get_string(axis);
  // Callers pass literals, whose temporary string would be gone before they read the result.
  static std::set<std::string> fallbacks;
  return *fallbacks.insert(fallback).first;
}

void state::measure(unsigned flags, detail::launcher_ref launcher) {
  if (is_skipped()) return;
  if ((flags & exec_tag::flag::gpu) != 0 && get_is_cpu_only()) {
    throw std::runtime_error("exec_tag::gpu was given in a CPU-only benchmark");
  }
  if ((flags & exec_tag::flag::no_gpu) != 0 && !get_is_cpu_only()) {
    throw std::runtime_error("exec_tag::no_gpu needs set_is_cpu_only(true) on the benchmark");
  }
  if (m_session == nullptr) throw std::runtime_error("exec was called outside a benchmark's run");
  m_session->exec(*this, flags, launcher);
}

void state::after_first_launch(std::function<void(state&)> inspection) {
  if (m_has_launched) {
    inspection(*this);
  } else {
    m_inspections.push_back(std::move(inspection));
  }
}

void state::check_output(std::function<bool()> check) {
  after_first_launch([check = std::move(check)](state&) { harness::require_right_output(check); });
}

void state::digest_output(const void* data, std::size_t bytes) {
  after_first_launch([=](state& self) { harness::add_memory_to_digest(self, data, bytes); });
}

void state::digest_output(std::function<std::string()> text) {
  after_first_launch(
      [text = std::move(text)](state& self) { harness::add_to_digest(self, text()); });
}

void state::set_deadline(float64_t seconds) {
  m_settings.deadline = seconds;
  if (m_session != nullptr) harness::announce_deadline(seconds);
}

void state::add_element_count(std::size_t count, std::string column) {
  m_element_count += count;
  show_count(*this, "nv/element_count/", std::move(column), "", count);
}

void state::add_global_memory_reads(std::size_t bytes, std::string column) {
  m_global_memory_bytes += bytes;
  show_count(*this, "nv/gmem/reads/", std::move(column), "bytes", bytes);
}

void state::add_global_memory_writes(std::size_t bytes, std::string column) {
  m_global_memory_bytes += bytes;
  show_count(*this, "nv/gmem/writes/", std::move(column), "bytes", bytes);
}

void state::add_buffer_size(std::size_t bytes, std::string tag, std::string column,
                            std::string description) {
  const bool hidden = column.empty();
  harness::add_figure(*this,
                      {.tag = std::move(tag),
                       .name = hidden ? "None" : std::move(column),
                       .hint = "bytes",
                       .description = std::move(description),
                       .hidden = hidden},
                      static_cast<int64_t>(bytes));
}

void state::set_cuda_stream(cuda_stream&& stream) { m_stream = std::move(stream); }

cuda_stream& state::get_cuda_stream() { return m_stream ? *m_stream : m_stream.emplace(m_device); }

void state::skip(std::string reason) { m_outcome.skip_reason = std::move(reason); }

summary& state::add_summary(std::string tag) { return add_summary(summary(std::move(tag))); }

summary& state::add_summary(summary added) {
  if (m_summaries.size() >= most_summaries) {
    throw std::runtime_error(formatted("a state holds at most {} summaries", most_summaries));
  }
  // Room for all of them keeps earlier references valid. It is given back when the state ends.
  m_summaries.reserve(most_summaries);
  return m_summaries.emplace_back(std::move(added));
}

summary& state::get_summary(std::string_view tag) { return find_summary(m_summaries, tag); }

const summary& state::get_summary(std::string_view tag) const {
  return find_summary(m_summaries, tag);
}

bool state::get_is_cpu_only() const { return m_benchmark->get_is_cpu_only(); }

std::string state::get_axis_values_as_string(bool color) const {
  std::vector<std::string> parts;
  if (m_device) parts.push_back("Device=" + bold_if(color, std::to_string(m_device->get_id())));
  for (const auto& axis : m_benchmark->get_axes()) {
    const auto text = harness::short_text(axis, m_axis_values.get_value(axis.name));
    parts.push_back(axis.name + "=" + bold_if(color, text));
  }
  return photofinish::join(parts, " ");
}

std::string state::get_short_description(bool color) const {
  return bold_if(color, m_benchmark->get_name()) + " [" + get_axis_values_as_string(color) + "]";
}
}  // namespace nvbench
