#pragma once

#include <nvbench/named_values.cuh>

#include <string>
#include <utility>

namespace nvbench {
/// One figure of a state, and a column of its table. Known keys: `name`, `description`, `hint`,
/// `value`, and `hide`, whose presence keeps it out of tables.
struct summary : named_values {
  summary() = default;
  explicit summary(std::string tag) : m_tag(std::move(tag)) {}

  void set_tag(std::string tag) { m_tag = std::move(tag); }
  const std::string& get_tag() const { return m_tag; }

 private:
  std::string m_tag;
};
}  // namespace nvbench
