#include "tune/entry_table.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::tune {
namespace {
constexpr std::size_t most_entries = 2000;

struct misfit {
  std::size_t faults = 0;
  std::string cause;  // of the first
};

misfit misfit_of(const entry_marker& marker, const space& variants,
                 const std::vector<std::string>& axis_names) {
  misfit result;
  const auto add = [&](const std::string& cause) {
    if (result.faults++ == 0) result.cause = cause;
  };
  std::vector<std::string> known{"sm"};
  for (const auto& each : variants.knobs) {
    known.push_back(each.name);
    const auto is_it = [&](const auto& name) { return name == each.name || name == each.macro; };
    if (std::ranges::none_of(marker.layout.placeholders, is_it)) {
      add(formatted("the layout has no @{0}@ for the knob '{0}'", each.name));
    }
  }
  known.insert(known.end(), axis_names.begin(), axis_names.end());
  for (const auto& name : marker.layout.placeholders) {
    if (name == "sm" && variants.find_knob(name))
      add("@sm@ is the architecture; rename the knob 'sm'");
    if (name != "sm" && !variants.find_knob(name) && !axis_of(name, axis_names)) {
      add(not_among("knob or axis", printable(name), known));
    }
  }
  return result;
}

entry_marker fitting_marker(const std::vector<std::string_view>& lines,
                            const std::string& file_name, const space& variants,
                            const std::vector<std::string>& axis_names) {
  const auto markers = find_markers(lines);
  if (markers.empty()) {
    throw bad_input(file_name +
                    " has no comment that shows the layout of its entries, such as: "
                    "// %ENTRY% {@sm@, @" +
                    variants.knobs.front().name + "@},");
  }
  const auto faults = [&](const entry_marker& marker) {
    return misfit_of(marker, variants, axis_names).faults;
  };
  const auto closest = std::ranges::min_element(markers, {}, faults);
  if (faults(*closest) > 0) {
    fail_at(file_name, closest->first_line, misfit_of(*closest, variants, axis_names).cause);
  }
  if (const auto rival = std::ranges::find(closest + 1, markers.end(), 0U, faults);
      rival != markers.end()) {
    fail_at(file_name, rival->first_line,
            formatted("this layout and that on line {} both fit the benchmark; tell them apart by "
                      "using the knobs' macros as placeholders",
                      closest->first_line + 1));
  }
  return *closest;
}

/// From the end of the marker to the next one.
std::string_view code_under(const entry_marker& marker,
                            const std::vector<std::string_view>& lines) {
  auto last = marker.last_line;
  while (last + 1 < lines.size() && !directive_in(lines[last + 1], "ENTRY")) ++last;
  return {lines[marker.last_line].end(), lines[last].end()};
}

/// `policy_sm@sm@` must not take `policy_small` for an entry.
bool has_word_for_sm(const text_with_placeholders& layout, const layout_match& place) {
  for (std::size_t i = 0; i < place.fields.size(); ++i) {
    if (layout.placeholders[i] == "sm" && !constant_value(place.fields[i])) return true;
  }
  return false;
}
}  // namespace

std::strong_ordering compare_fields(std::string_view a, std::string_view b) {
  const auto sort_key = [](std::string_view field) {
    const bool is_numeric =
        field.find_first_of("0123456789") <= 1 || field == "true" || field == "false";
    const auto number = is_numeric ? constant_value(field) : std::nullopt;
    std::string word(number ? "" : field);
    std::erase_if(word, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
    return std::pair(word, number.value_or(0));
  };
  return a == b ? std::strong_ordering::equal : sort_key(a) <=> sort_key(b);
}

std::strong_ordering compare_keys(const entry_key& a, const entry_key& b) {
  return std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end(),
                                                compare_fields);
}

entry_table::entry_table(std::string_view text, const std::string& file_name, const space& variants,
                         const std::vector<std::string>& axis_names)
    : lines(lines_of(text, file_name)),
      marker(fitting_marker(lines, file_name, variants, axis_names)) {
  for (const auto& name : marker.layout.placeholders) {
    if (!variants.find_knob(name) && std::ranges::count(key_names, name) == 0) {
      key_names.push_back(name);
    }
  }
  const auto by_key = [](const entry_key& a, const entry_key& b) { return compare_keys(a, b) < 0; };
  std::map<entry_key, std::size_t, decltype(by_key)> first_lines;
  for (const auto& place : find_entries(marker.layout, code_under(marker, lines))) {
    if (has_word_for_sm(marker.layout, place)) continue;
    const auto line = line_of(&place.fields.front().front());
    if (place.text.empty()) {
      fail_at(file_name, line,
              formatted("this entry does not follow the layout on line {}", marker.first_line + 1));
    }
    if (rows.size() == most_entries)
      fail_at(file_name, line, formatted("over {} entries", most_entries));
    rows.push_back(read_row(place, variants));
    if (const auto [first, is_new] = first_lines.emplace(rows.back().entry.key, line); !is_new) {
      fail_at(file_name, line,
              formatted("the entry on line {} has the same key", first->second + 1));
    }
  }
}

entry_table::row entry_table::read_row(const layout_match& place, const space& variants) const {
  row read{.entry = {.key = entry_key(key_names.size())},
           .place = place,
           .line = line_of(&place.text.front())};
  variant values(variants.knobs.size());
  bool has_only_numbers = true;
  for (std::size_t i = 0; i < place.fields.size(); ++i) {
    const auto& name = marker.layout.placeholders[i];
    if (const auto k = variants.find_knob(name)) {
      const auto value = constant_value(place.fields[i]);
      has_only_numbers = has_only_numbers && value;
      values[*k] = value.value_or(0);
    } else {
      read.entry.key[std::ranges::find(key_names, name) - key_names.begin()] = place.fields[i];
    }
  }
  if (has_only_numbers) read.entry.values = values;

  read.starts_line = trimmed(lines[read.line]).data() == place.text.data();
  std::vector<std::string> comment;
  for (auto above = read.line - 1; read.starts_line && above > marker.last_line; --above) {
    const auto line = trimmed(lines[above]);
    if (!line.starts_with("//")) break;
    comment.emplace_back(trimmed(line.substr(std::min(line.find_first_not_of('/'), line.size()))));
  }
  std::ranges::reverse(comment);
  read.comment_lines = comment.size();
  read.entry.comment = join(comment, " ");
  return read;
}

const entry_table::row* entry_table::find(const entry_key& key) const {
  const auto found = std::ranges::find_if(
      rows, [&](const row& each) { return compare_keys(each.entry.key, key) == 0; });
  return found == rows.end() ? nullptr : &*found;
}

std::size_t entry_table::line_of(const char* place) const {
  return std::ranges::upper_bound(lines, place, {}, &std::string_view::data) - lines.begin() - 1;
}
}  // namespace photofinish::tune
