#include <nvbench/named_values.cuh>

#include "harness/axes.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <stdexcept>

namespace nvbench {
namespace {
using photofinish::formatted;
using photofinish::harness::type_name;

auto find_entry(auto& entries, const std::string& name) {
  return std::ranges::find_if(entries, [&](const auto& entry) { return entry.first == name; });
}

template <typename T>
const T& typed_value(const named_values& values, const std::string& name) {
  const auto& value = values.get_value(name);
  if (const auto* held = std::get_if<T>(&value)) return *held;
  throw std::runtime_error(
      formatted("'{}' has type {}, but was read as {}", name, type_name(value), type_name(T{})));
}
}  // namespace

void named_values::set_int64(std::string name, int64_t value) { set_value(std::move(name), value); }

void named_values::set_float64(std::string name, float64_t value) {
  set_value(std::move(name), value);
}

void named_values::set_string(std::string name, std::string value) {
  set_value(std::move(name), std::move(value));
}

void named_values::set_value(std::string name, value_type value) {
  if (const auto entry = find_entry(m_entries, name); entry != m_entries.end()) {
    entry->second = std::move(value);
  } else {
    m_entries.emplace_back(std::move(name), std::move(value));
  }
}

int64_t named_values::get_int64(const std::string& name) const {
  return typed_value<int64_t>(*this, name);
}

float64_t named_values::get_float64(const std::string& name) const {
  return typed_value<float64_t>(*this, name);
}

const std::string& named_values::get_string(const std::string& name) const {
  return typed_value<std::string>(*this, name);
}

const named_values::value_type& named_values::get_value(const std::string& name) const {
  const auto entry = find_entry(m_entries, name);
  if (entry != m_entries.end()) return entry->second;
  throw std::runtime_error(formatted("there is no value named '{}' among [{}]", name,
                                     photofinish::join(get_names(), ", ")));
}

named_values::type named_values::get_type(const std::string& name) const {
  return static_cast<type>(get_value(name).index());
}

bool named_values::has_value(const std::string& name) const {
  return find_entry(m_entries, name) != m_entries.end();
}

std::vector<std::string> named_values::get_names() const {
  std::vector<std::string> names;
  names.reserve(m_entries.size());
  for (const auto& entry : m_entries) names.push_back(entry.first);
  return names;
}

void named_values::append(const named_values& other) {
  for (const auto& [name, value] : other.m_entries) set_value(name, value);
}

void named_values::remove_value(const std::string& name) {
  std::erase_if(m_entries, [&](const auto& entry) { return entry.first == name; });
}

void named_values::clear() { m_entries.clear(); }
}  // namespace nvbench
