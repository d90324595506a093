#pragma once

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

/// A flag writes through references into its command's options, which `subcommand::run` keeps
/// alive.
namespace photofinish::cli {
using values = const std::vector<std::string>&;

/// What a shell offers for a value, besides its choices.
enum class value_kind { other, file, folder, git_ref };

struct flag {
  static constexpr int any_number = -1;
  static constexpr int one_or_none = -2;  // none is given as an empty one

  std::string names;  // "-b,--benchmark", or a bare word for a positional argument
  std::string value_name;
  std::string help;
  /// Called for each use, in the order of the command line. It may throw bad_input.
  std::function<void(values)> apply;
  value_kind takes = value_kind::other;
  std::vector<std::string> choices;  // for a shell to offer; checking is up to `apply`
  int value_count = 1;
  bool repeatable = false;
  bool required = false;  // for the synopsis; checking is up to the command, which can say more

  bool is_positional() const { return !names.starts_with('-'); }
  std::string listed_names() const { return join(split(names, ','), ", "); }
  std::string long_name() const { return split(names, ',').back(); }
};

using flag_list = std::vector<flag>;

flag_list concatenated(std::initializer_list<flag_list> lists);

/// A flag with no value.
flag switch_flag(const char* names, const char* help, bool& target, bool when_given = true);

/// @throws bad_input unless `text` is a whole number from `least` to `most`.
std::int64_t whole_number(const std::string& text, std::int64_t least, std::int64_t most);

/// @throws bad_input
std::size_t position_among(const char* kind, const std::string& given, values choices);

auto stores(auto& target) {
  return [&target](values given) { target = given[0]; };
}

auto stores(auto& target, auto* parse) {
  return [&target, parse](values given) { target = parse(given[0]); };
}

auto stores_number(auto& target, std::int64_t least, std::int64_t most) {
  return [&target, least, most](values given) { target = whole_number(given[0], least, most); };
}

inline auto adds_to(std::vector<std::string>& target) {
  return [&target](values given) { target.insert(target.end(), given.begin(), given.end()); };
}

/// `described`, storing the enumerator at the position of its value among its choices.
template <typename Enum>
flag choice_flag(const char* kind, auto& target, flag described) {
  described.apply = [kind, &target, choices = described.choices](values given) {
    target = static_cast<Enum>(position_among(kind, given[0], choices));
  };
  return described;
}
}  // namespace photofinish::cli
