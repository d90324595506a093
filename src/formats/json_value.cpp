#include "formats/json_value.hpp"

#include "formats/input.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace photofinish::formats {
namespace {
const char* name(json_kind kind) {
  return std::array{"null", "true or false", "a number", "a string", "a list", "an object"}
      [static_cast<std::size_t>(kind)];
}
}  // namespace

std::optional<double> parse_any_number(std::string_view text) {
  const char* const last = std::to_address(text.end());
  double value = 0;
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
  if (error != std::errc{} || end != last) return std::nullopt;
  return value;
}

json_value json_value::operator[](std::string_view name) const {
  if (is_missing()) return *this;
  for (const auto member : members()) {
    if (member.key() == name) return member;
  }
  json_value missing = *this;
  missing.m_missing_key = name;
  return missing;
}

std::string_view json_value::text() const {
  if (is_null() || kind() > json_kind::string) expected("a string");
  return {node().text, node().size};
}

double json_value::number() const {
  if (is(json_kind::number) || is(json_kind::string)) {
    if (const auto value = parse_any_number(text())) return *value;
  }
  expected("a number");
}

std::optional<double> json_value::optional_number() const {
  return is_null() ? std::nullopt : std::optional(number());
}

std::uint64_t json_value::count() const {
  const double value = optional_number().value_or(0);
  if (value < 0 || value >= 0x1p64 || value != std::floor(value)) expected("a count");
  return static_cast<std::uint64_t>(value);
}

bool json_value::flag() const {
  if (is_null()) return false;
  if (!is(json_kind::boolean)) expected(name(json_kind::boolean));
  return text() == "true";
}

json_value::range json_value::children_of(json_kind container) const {
  if (is_null()) return {};
  if (!is(container)) expected(name(container));
  return {.first = {m_tree, m_index + 1}, .last = {m_tree, node().end}};
}

std::vector<double> json_value::numbers() const {
  std::vector<double> values;
  for (const auto item : items()) {
    const double value = item.optional_number().value_or(NAN);
    if (std::isfinite(value)) values.push_back(value);
  }
  return values;
}

std::string json_value::path() const {
  const auto& nodes = m_tree->nodes;
  std::string path;
  const auto add_key = [&](std::string_view key) {
    path += (path.empty() ? "" : ".") + printable(shortened(key, 60));
  };
  for (std::uint32_t parent = 0; parent != m_index;) {
    std::uint32_t child = parent + 1;
    std::uint32_t position = 0;
    for (; nodes[child].end <= m_index; child = nodes[child].end) ++position;
    // Earlier children of an unfinished list may have been dropped.
    if (nodes[parent].end == json_tree::none) position = nodes[parent].size - 1;
    if (nodes[parent].kind == json_kind::array) {
      path += formatted("[{}]", position);
    } else {
      add_key(json_value(*m_tree, child).key());
    }
    parent = child;
  }
  if (is_missing()) add_key(m_missing_key);
  return path;
}

void json_value::fail(const std::string& cause) const { throw bad_input(path() + ": " + cause); }

void json_value::expected(const char* what) const {
  if (is_missing()) fail("this key is missing");
  const bool has_text = !is_null() && kind() <= json_kind::string;
  fail(formatted("expected {}, found {}", what, has_text ? in_quotes(text()) : name(kind())));
}
}  // namespace photofinish::formats
