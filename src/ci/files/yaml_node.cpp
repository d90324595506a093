#include "ci/files/yaml.hpp"
#include "ci/limits.hpp"
#include "formats/input.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <cctype>

namespace photofinish::ci {
namespace {
[[noreturn]] void expected(const yaml_node& found, const char* wanted) {
  using enum yaml_node::shape;
  std::string what = found.kind == list ? "a list" : "a map";
  if (found.kind == null) what = "nothing";
  if (found.kind == scalar) what = formats::in_quotes(found.scalar);
  found.fail(formatted("expected {}, found {}", wanted, what));
}

bool is_slip_for(const std::string& given, const std::string& meant) {
  // Two slips turn one short word into another: "sass" is no misspelt "tags".
  const std::size_t most_slips = meant.size() > 5 ? 2 : 1;
  return edit_distance(given, meant) <= most_slips || std::ranges::is_permutation(given, meant);
}
}  // namespace

const std::string& yaml_node::text() const {
  if (kind != shape::scalar) expected(*this, "one value");
  if (scalar.size() > limits::value_bytes) {
    fail(formatted("this value is over the limit of {} bytes", limits::value_bytes));
  }
  return scalar;
}

const std::string& yaml_node::word() const {
  const auto fits = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.' || c == '+';
  };
  if (text().empty() || !std::ranges::all_of(scalar, fits)) {
    expected(*this, "a name of letters, digits and _-.+");
  }
  return scalar;
}

bool yaml_node::flag() const {
  const auto said = lower_case(text_or("false"));
  if (said == "true" || said == "yes") return true;
  if (said == "false" || said == "no") return false;
  expected(*this, "true or false");
}

int yaml_node::whole_number() const {
  const auto number = parse_integer(text());
  if (!number || *number < 0 || *number > 9999) expected(*this, "a whole number, such as 20");
  return static_cast<int>(*number);
}

std::vector<const yaml_node*> yaml_node::items() const {
  return kind == shape::list || is_null() ? listed : std::vector{this};
}

const std::vector<yaml_node::member>& yaml_node::members() const {
  if (kind != shape::map && !is_null()) expected(*this, "a map of keys and values");
  return mapped;
}

const yaml_node& yaml_node::operator[](std::string_view key) const {
  static const std::string no_file;
  static const yaml_node absent{.file = &no_file, .line = 0};
  for (const auto& one : members()) {
    if (one.key->scalar == key) return *one.value;
  }
  return absent;
}

const yaml_node& yaml_node::required(std::string_view key) const {
  const auto& value = (*this)[key];
  if (value.is_null()) fail(formatted("'{}' is missing here", key));
  return value;
}

void yaml_node::allow_only(const std::vector<std::string>& keys) const {
  for (const auto& one : members()) {
    if (std::ranges::count(keys, one.key->text()) == 0) {
      one.key->fail(not_among("key", one.key->scalar, keys));
    }
  }
}

void yaml_node::refuse_misspellings_of(const std::vector<std::string>& keys) const {
  for (const auto& one : members()) {
    const auto& name = one.key->text();
    if (std::ranges::count(keys, name) > 0) continue;
    for (const auto& known : keys) {
      if (!is_slip_for(name, known)) continue;
      one.key->fail(formatted("there is no key '{}'. Did you mean '{}'?", name, known));
    }
  }
}

std::string yaml_node::place() const { return formatted("{}:{}", *file, line); }

void yaml_node::fail(const std::string& cause) const {
  throw bad_input(place() + ": " + printable(cause));
}
}  // namespace photofinish::ci
