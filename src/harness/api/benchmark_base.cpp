#include <nvbench/benchmark.cuh>
#include <nvbench/benchmark_manager.cuh>
#include <nvbench/device_manager.cuh>

#include "harness/axes.hpp"
#include "harness/grid.hpp"
#include "harness/run/race_side.hpp"
#include "harness/run/standalone.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>

namespace nvbench {
using photofinish::bad_input;
using photofinish::formatted;
namespace harness = photofinish::harness;

std::string demangle(const std::string& mangled) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : mangled;
}

std::vector<axis> detail::make_type_axes(std::initializer_list<std::vector<type_names>> axes) {
  std::vector<axis> made;
  for (const auto& types : axes) {
    auto name =
        axes.size() <= 4 ? std::string(1, "TUVW"[made.size()]) : formatted("T{}", made.size());
    made.push_back({.name = std::move(name), .type = axis_type::type, .is_power_of_two = false});
    for (const auto& type : types) {
      made.back().entries.push_back({.value = type.input_string(),
                                     .input_string = type.input_string(),
                                     .description = type.description()});
    }
  }
  return made;
}

benchmark_base::benchmark_base(std::vector<axis> type_axes, std::vector<function> functions)
    : m_axes(std::move(type_axes)), m_functions(functions.begin(), functions.end()) {}

benchmark_base::benchmark_base(std::function<void(state&)> body) : m_functions{std::move(body)} {}

benchmark_base::benchmark_base(const benchmark_base& other)
    : has_settings(other),
      m_name(other.m_name),
      m_axes(other.m_axes),
      m_functions(other.m_functions),
      m_zips(other.m_zips),
      m_filters(other.m_filters),
      m_peak_memory(other.m_peak_memory),
      m_cpu_only(other.m_cpu_only),
      m_devices(other.m_devices) {}

benchmark_base::~benchmark_base() = default;

std::unique_ptr<benchmark_base> benchmark_base::clone() const {
  return std::make_unique<benchmark_base>(*this);
}

benchmark_base& benchmark_base::set_name(std::string name) {
  m_name = std::move(name);
  return *this;
}

benchmark_base& benchmark_base::set_type_axes_names(std::vector<std::string> names) {
  if (!m_axes.empty() && m_axes.back().type != axis_type::type) {
    throw bad_input(formatted("'{}': name the type axes before adding other axes", m_name));
  }
  if (names.size() != m_axes.size()) {
    throw bad_input(formatted("'{}' has {} type axes, but {} names were given", m_name,
                              m_axes.size(), names.size()));
  }
  for (std::size_t i = 0; i < names.size(); ++i) m_axes[i].name = std::move(names[i]);
  return *this;
}

benchmark_base& benchmark_base::add_axis(axis added) {
  m_axes.push_back(std::move(added));
  return *this;
}

benchmark_base& benchmark_base::add_int64_axis(std::string name, const std::vector<int64_t>& values,
                                               int64_axis_flags flags) {
  return add_axis(flags == int64_axis_flags::power_of_two
                      ? harness::power_of_two_axis(std::move(name), values)
                      : harness::int64_axis(std::move(name), values));
}

benchmark_base& benchmark_base::add_int64_power_of_two_axis(std::string name,
                                                            const std::vector<int64_t>& exponents) {
  return add_axis(harness::power_of_two_axis(std::move(name), exponents));
}

benchmark_base& benchmark_base::add_float64_axis(std::string name,
                                                 const std::vector<float64_t>& values) {
  return add_axis(harness::float64_axis(std::move(name), values));
}

benchmark_base& benchmark_base::add_string_axis(std::string name,
                                                const std::vector<std::string>& values) {
  return add_axis(harness::string_axis(std::move(name), values));
}

benchmark_base& benchmark_base::zip_axes(std::vector<std::string> names) {
  m_zips.push_back(std::move(names));
  return *this;
}

benchmark_base& benchmark_base::add_state_filter(state_filter filter) {
  m_filters.push_back(std::move(filter));
  return *this;
}

benchmark_base& benchmark_base::set_devices(const std::vector<int>& ids) {
  return set_devices(std::vector<device_info>(ids.begin(), ids.end()));
}

benchmark_base& benchmark_base::set_devices(std::vector<device_info> devices) {
  m_devices = std::move(devices);
  return *this;
}

benchmark_base& benchmark_base::add_device(device_info device) {
  if (!m_devices) m_devices.emplace();
  m_devices->push_back(device);
  return *this;
}

const std::vector<device_info>& benchmark_base::get_devices() const {
  static const std::vector<device_info> none;
  if (m_cpu_only) return none;
  return m_devices ? *m_devices : device_manager::get().get_devices();
}

benchmark_base& benchmark_base::set_criterion_param_int64(const std::string& name, int64_t value) {
  m_settings.imply_criterion(name);
  m_settings.criterion_parameters.set_int64(name, value);
  return *this;
}

benchmark_base& benchmark_base::set_criterion_param_float64(const std::string& name,
                                                            float64_t value) {
  m_settings.imply_criterion(name);
  m_settings.criterion_parameters.set_float64(name, value);
  return *this;
}

benchmark_base& benchmark_base::set_criterion_param_string(const std::string& name,
                                                           std::string value) {
  m_settings.imply_criterion(name);
  m_settings.criterion_parameters.set_string(name, std::move(value));
  return *this;
}

int64_t benchmark_base::get_criterion_param_int64(const std::string& name) const {
  return get_criterion_params().get_int64(name);
}

float64_t benchmark_base::get_criterion_param_float64(const std::string& name) const {
  return get_criterion_params().get_float64(name);
}

std::string benchmark_base::get_criterion_param_string(const std::string& name) const {
  return get_criterion_params().get_string(name);
}

bool benchmark_base::has_criterion_param(const std::string& name) const {
  return get_criterion_params().has_value(name);
}

std::size_t benchmark_base::get_config_count() const {
  return harness::grid(*this).size() * std::max<std::size_t>(1, get_devices().size());
}

void benchmark_base::generate_states() {
  m_states.clear();
  harness::for_each_state(*this, [&](state next) {
    m_states.push_back(std::move(next));
    return true;
  });
}

void benchmark_base::run() {
  bool skip_remaining = false;
  run_or_skip(skip_remaining);
}

void benchmark_base::run_or_skip(bool& skip_remaining) {
  if (harness::is_racing()) return harness::serve_race();
  printer_base silent;
  harness::run_standalone({this}, m_printer == nullptr ? silent : *m_printer, skip_remaining);
  for (const auto& ended : m_states) skip_remaining |= ended.get_outcome().stops_benchmark;
}

benchmark_manager& benchmark_manager::get() {
  static benchmark_manager instance;
  return instance;
}

void benchmark_manager::initialize() { device_manager::get(); }

benchmark_base& benchmark_manager::add(std::unique_ptr<benchmark_base> benchmark) {
  return *m_benchmarks.emplace_back(std::move(benchmark));
}

benchmark_vector benchmark_manager::clone_benchmarks() const {
  benchmark_vector clones;
  for (const auto& benchmark : m_benchmarks) clones.push_back(benchmark->clone());
  return clones;
}

const benchmark_base& benchmark_manager::get_benchmark(const std::string& name) const {
  std::vector<std::string> names;
  for (const auto& benchmark : m_benchmarks) {
    if (benchmark->get_name() == name) return *benchmark;
    names.push_back(benchmark->get_name());
  }
  throw bad_input(photofinish::not_among("benchmark", name, names));
}

const benchmark_base& benchmark_manager::get_benchmark(std::size_t index) const {
  if (index < m_benchmarks.size()) return *m_benchmarks[index];
  throw bad_input(formatted("there is no benchmark number {}: this program has {}", index,
                            photofinish::counted(m_benchmarks.size(), "benchmark")));
}
}  // namespace nvbench
