#pragma once

#include <nvbench/types.cuh>

#include <cstddef>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace nvbench {
/// Values by name, in the order in which they were first set. Setting a name again replaces its
/// value. Getters throw std::runtime_error for a missing name or another type.
struct named_values {
  using value_type = std::variant<int64_t, float64_t, std::string>;
  enum class type { int64, float64, string };

  void set_int64(std::string name, int64_t value);
  void set_float64(std::string name, float64_t value);
  void set_string(std::string name, std::string value);
  void set_value(std::string name, value_type value);

  int64_t get_int64(const std::string& name) const;
  float64_t get_float64(const std::string& name) const;
  const std::string& get_string(const std::string& name) const;
  const value_type& get_value(const std::string& name) const;
  type get_type(const std::string& name) const;
  bool has_value(const std::string& name) const;

  std::vector<std::string> get_names() const;
  std::size_t get_size() const { return m_entries.size(); }

  void append(const named_values& other);
  void remove_value(const std::string& name);
  void clear();

 private:
  std::vector<std::pair<std::string, value_type>> m_entries;
};
}  // namespace nvbench
