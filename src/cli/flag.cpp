#include "cli/flag.hpp"

#include "support/units.hpp"

namespace photofinish::cli {
flag_list concatenated(std::initializer_list<flag_list> lists) {
  flag_list all;
  for (const auto& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

flag switch_flag(const char* names, const char* help, bool& target, bool when_given) {
  return {.names = names,
          .help = help,
          .apply = [&target, when_given](values) { target = when_given; },
          .value_count = 0};
}

std::int64_t whole_number(const std::string& text, std::int64_t least, std::int64_t most) {
  const auto number = parse_integer(text);
  if (number && *number >= least && *number <= most) return *number;
  throw bad_input(formatted("'{}' is not a whole number from {} to {}", text, least, most));
}

std::size_t position_among(const char* kind, const std::string& given, values choices) {
  const auto found = std::ranges::find(choices, given);
  if (found != choices.end()) return found - choices.begin();
  throw bad_input(
      formatted("there is no {} '{}'. Choose from: {}", kind, given, join(choices, ", ")));
}
}  // namespace photofinish::cli
