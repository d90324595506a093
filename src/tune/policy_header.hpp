#pragma once

#include "tune/axis_values.hpp"
#include "tune/space.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish::tune {
class entry_table;

/// The texts of a layout's placeholders that are no knobs, in their order: {"90", "4"}.
using entry_key = std::vector<std::string>;

struct policy_entry {
  entry_key key;
  std::optional<variant> values;  // none if one of them is not a number
  std::string comment;            // on one line, without the slashes

  bool operator==(const policy_entry&) const = default;
};

/// The entries under the one `%ENTRY%` marker of a tuning header that fits a benchmark.
class policy_header {
 public:
  /// A marker fits if it has every knob, and its other placeholders are `sm` or among `axis_names`.
  /// @throws bad_input unless exactly one fits, or if two entries have one key.
  policy_header(std::string text, std::string file_name, space variants,
                std::vector<std::string> axis_names);

  const std::string& text() const { return m_text; }

  /// The axes that keys depend on, from `axis_names`.
  std::vector<std::string> key_axes() const;

  /// The key of a cell; cells with one key share an entry. `sm` is 90 for 9.0, and 0 without a GPU.
  /// @throws bad_input as `axis_text` does, and for a value that an entry cannot hold.
  entry_key key_for(int sm, const axis_values& axes) const;

  /// "sm=90 sizeof(T)=4", for people.
  std::string describe(const entry_key& key) const;

  std::vector<policy_entry> entries() const;

  /// The entry with just this key.
  std::optional<policy_entry> find(const entry_key& key) const;

  /// The values for this key, or else of the nearest entry that is not for a newer architecture.
  std::optional<variant> starting_point(const entry_key& key) const;

  /// Replaces the key's entry and its comment, or adds one in key order. No other byte changes.
  void set(const entry_key& key, const variant& values, std::string_view comment);

 private:
  entry_table read_table() const;

  std::string m_text;
  std::string m_file_name;
  space m_space;
  std::vector<std::string> m_axis_names;
};

/// The values of the entries for the newest architecture up to `sm`: a guess at the starting points
/// while the benchmark's axes are not known. None if the header cannot be read without them.
std::vector<variant> newest_values(std::string_view header, const space& variants, int sm);
}  // namespace photofinish::tune
