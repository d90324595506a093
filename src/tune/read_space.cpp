#include "formats/input.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"
#include "tune/source_text.hpp"
#include "tune/space.hpp"

#include <algorithm>

namespace photofinish::tune {
namespace {
constexpr std::size_t most_knobs = 64;
constexpr std::size_t most_values = 100'000;
constexpr std::size_t most_constraints = 64;

std::string_view without_remark(std::string_view text) {
  return trimmed(text.substr(0, text.find("//")));
}

std::string take_word(std::string_view& text) {
  std::string word(text.substr(0, text.find_first_of(" \t")));
  text = trimmed(text.substr(word.size()));
  return word;
}

std::vector<std::int64_t> integers_in(std::string_view text, char separator) {
  std::vector<std::int64_t> values;
  for (const auto& part : split(text, separator)) {
    const auto value = parse_integer(trimmed(part));
    if (!value) throw bad_input(formats::in_quotes(trimmed(part)) + " is not a decimal integer");
    values.push_back(*value);
  }
  return values;
}

void require_few_values(std::uint64_t beyond_first) {
  if (beyond_first >= most_values) {
    throw bad_input(formatted("a knob may have {} values at most", most_values));
  }
}

std::vector<std::int64_t> range_values(std::string_view text) {
  if (split(text, ':').size() != 3) throw bad_input("expected %RANGE% MACRO name low:high:step");
  const auto parts = integers_in(text, ':');
  if (parts[0] == parts[1]) return {parts[0]};
  if (parts[2] <= 0) throw bad_input("the step must be positive");
  if (parts[0] > parts[1]) throw bad_input("the range is empty, as low is above high");
  const auto steps = (static_cast<std::uint64_t>(parts[1]) - static_cast<std::uint64_t>(parts[0])) /
                     static_cast<std::uint64_t>(parts[2]);
  require_few_values(steps);
  std::vector values{parts[0]};
  while (values.size() <= steps) values.push_back(values.back() + parts[2]);
  return values;
}

std::vector<std::int64_t> listed_values(std::string_view text) {
  if (text.empty()) throw bad_input("expected %VALUES% MACRO name 1,2,4");
  const auto listed = integers_in(text, ',');
  require_few_values(listed.size() - 1);
  const std::set distinct(listed.begin(), listed.end());
  return {distinct.begin(), distinct.end()};
}

void add_knob(space& variants, std::string_view line) {
  const auto range = directive_in(line, "RANGE");
  const auto directive = range ? range : directive_in(line, "VALUES");
  if (!directive) return;
  auto text = without_remark(*directive);
  knob added{.macro = take_word(text), .name = take_word(text)};
  added.values = range ? range_values(text) : listed_values(text);
  if (!is_identifier(added.macro) || !std::ranges::all_of(added.name, is_name_character)) {
    throw bad_input("a knob's macro and name are made of letters, digits and underscores");
  }
  for (const auto& word : {added.macro, added.name}) {
    if (variants.find_knob(word)) throw bad_input("'" + word + "' is declared twice");
  }
  if (variants.knobs.size() == most_knobs) throw bad_input(formatted("over {} knobs", most_knobs));
  variants.knobs.push_back(std::move(added));
}

void add_constraint(space& variants, std::string_view line) {
  const auto directive = directive_in(line, "REQUIRE");
  if (!directive) return;
  if (variants.constraints.size() == most_constraints) {
    throw bad_input(formatted("over {} constraints", most_constraints));
  }
  std::map<std::string, std::size_t> names;
  for (std::size_t k = 0; k < variants.knobs.size(); ++k) {
    names[variants.knobs[k].macro] = k;
    if (is_identifier(variants.knobs[k].name)) names[variants.knobs[k].name] = k;
  }
  variants.constraints.emplace_back(without_remark(*directive), names);
  std::mt19937_64 random;
  if (variants.draw(random)) return;
  if (const auto all = variants.list(most_values); all && !all->empty()) return;
  throw bad_input("no variant was found that meets this constraint and those above it");
}
}  // namespace

space read_space(std::string_view source, const std::string& file_name) {
  const auto text = with_plain_spaces(source);
  const auto lines = lines_of(text, file_name);
  space variants;
  for (const auto add : {add_knob, add_constraint}) {
    for (std::size_t index = 0; index < lines.size(); ++index) {
      try {
        add(variants, lines[index]);
      } catch (const bad_input& error) {
        fail_at(file_name, index, error.what());
      }
    }
    if (variants.knobs.empty()) {
      throw bad_input(file_name +
                      " declares no knob. Add a line such as: // %RANGE% TUNE_THREADS threads "
                      "128:1024:32");
    }
  }
  return variants;
}
}  // namespace photofinish::tune
