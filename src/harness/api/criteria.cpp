#include <nvbench/criterion_manager.cuh>
#include <nvbench/detail/settings.cuh>

#include "harness/axes.hpp"
#include "harness/measure/stopping_rules.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

namespace nvbench {
using photofinish::bad_input;
using photofinish::formatted;
namespace harness = photofinish::harness;

criterion_params::criterion_params(
    std::initializer_list<std::pair<std::string, value_type>> values) {
  for (const auto& [name, value] : values) set_value(name, value);
}

void criterion_params::set_from(const criterion_params& other) {
  for (const auto& name : get_names()) {
    if (!other.has_value(name)) continue;
    if (other.get_type(name) != get_type(name)) {
      throw bad_input(formatted("the criterion parameter '{}' must have type {}", name,
                                harness::type_name(get_value(name))));
    }
    set_value(name, other.get_value(name));
  }
}

void stopping_criterion_base::initialize(const criterion_params& params) {
  m_params = m_defaults;
  m_params.set_from(params);
  do_initialize();
}

criterion_manager::criterion_manager() : m_criteria(harness::built_in_stopping_rules()) {}

criterion_manager& criterion_manager::get() {
  static criterion_manager instance;
  return instance;
}

stopping_criterion_base& criterion_manager::add(
    std::unique_ptr<stopping_criterion_base> criterion) {
  for (const auto& known : m_criteria) {
    if (known->get_name() == criterion->get_name()) {
      throw bad_input(formatted("a stopping criterion is already named '{}'", known->get_name()));
    }
  }
  return *m_criteria.emplace_back(std::move(criterion));
}

stopping_criterion_base& criterion_manager::get_criterion(const std::string& name) const {
  std::vector<std::string> names;
  for (const auto& known : m_criteria) {
    if (known->get_name() == name) return *known;
    names.push_back(known->get_name());
  }
  throw bad_input(photofinish::not_among("stopping criterion", name, names));
}

namespace detail {
settings::settings() {
  choose_criterion(harness::default_stopping_rule);
  criterion_was_chosen = false;
  // Programs written for NVBench read its default's parameters without naming it.
  criterion_parameters.append(
      criterion_manager::get().get_criterion("stdrel").get_default_params());
}

void settings::choose_criterion(const std::string& name) {
  criterion_parameters = criterion_manager::get().get_criterion(name).get_default_params();
  criterion = name;
  criterion_was_chosen = true;
}

void settings::imply_criterion(const std::string& parameter) {
  if (criterion_was_chosen) return;
  for (const auto& known : criterion_manager::get().get_criteria()) {
    if (known->get_default_params().has_value(parameter))
      return choose_criterion(known->get_name());
  }
}

void settings::choose_timer(const std::string& name) {
  const std::vector<std::string> timers{"events", "cupti", "graph"};
  if (std::ranges::count(timers, name) == 0) {
    throw bad_input(photofinish::not_among("timer", name, timers));
  }
  timer = name;
}

void settings::choose_batch_target_time(float64_t seconds) {
  if (!std::isfinite(seconds) || seconds <= 0) {
    throw std::invalid_argument("the batch target time must be finite and positive");
  }
  batch_target_time = seconds;
  batch_target_time_was_chosen = true;
}
}  // namespace detail
}  // namespace nvbench
