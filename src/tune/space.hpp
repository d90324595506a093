#pragma once

#include "tune/expression.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace photofinish::tune {
struct knob {
  std::string macro;                 // TUNE_ITEMS_PER_THREAD
  std::string name;                  // ipt
  std::vector<std::int64_t> values;  // ascending and distinct; at least one
};

/// A value for each knob, in the order of their declarations.
using variant = std::vector<std::int64_t>;

/// The variants of a benchmark: every combination of its knobs' values that meets its constraints.
struct space {
  std::vector<knob> knobs;
  std::vector<expression> constraints;
  std::set<variant> only;  // if not empty, no others are allowed: those of a record

  /// Whether each value is among its knob's, and every constraint holds.
  /// A constraint that overflows or divides by zero does not hold.
  bool allows(const variant& values) const;

  /// How many combinations there are, constraints aside.
  double combinations() const;

  /// Every variant, ascending. Nothing if there are over `most`, or too many combinations to check.
  std::optional<std::vector<variant>> list(std::size_t most) const;

  /// A random variant, or nothing if none is found in a bounded number of steps.
  std::optional<variant> draw(std::mt19937_64& random) const;

  /// The position of the knob with this name or macro.
  std::optional<std::size_t> find_knob(std::string_view name_or_macro) const;

  /// "ipt_7.tpb_128".
  std::string name_of(const variant& values) const;

  /// The reverse of `name_of`; nothing if the name is not made of these knobs. It may not be
  /// allowed.
  std::optional<variant> variant_named(std::string_view name) const;

  /// {"-DTUNE_ITEMS_PER_THREAD=7", "-DTUNE_THREADS_PER_BLOCK=128"}.
  std::vector<std::string> definitions(const variant& values) const;
};

/// From the `%RANGE%`, `%VALUES%` and `%REQUIRE%` comments of `source`.
/// @throws bad_input, naming `file_name` and the line, also if there is no knob or no variant.
space read_space(std::string_view source, const std::string& file_name);
}  // namespace photofinish::tune
