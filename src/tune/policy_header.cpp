#include "tune/policy_header.hpp"

#include "support/error.hpp"
#include "support/text.hpp"
#include "tune/entry_table.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace photofinish::tune {
namespace {
constexpr std::size_t columns = 100;

std::string indent_of(std::string_view line) {
  return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

/// Rewrites a header, from its end towards its start so that the table's views stay in step.
class editor {
 public:
  editor(const std::string& text, const entry_table& table)
      : m_original(text), m_table(table), m_text(text) {
    const auto& line = table.lines[table.marker.first_line];
    auto at = text.find_first_of("\r\n", line.data() - text.data());
    if (at == std::string::npos) at = text.find_first_of("\r\n");
    if (at != std::string::npos)
      m_newline = text.substr(at, text.compare(at, 2, "\r\n") == 0 ? 2 : 1);
  }

  const std::string& text() const { return m_text; }

  /// Only its values change, so it keeps its spacing and line breaks.
  void rewrite(const entry_table::row& old, const std::vector<std::string>& fields,
               const space& variants, std::string_view comment) {
    for (auto i = fields.size(); i-- > 0;) {
      if (variants.find_knob(m_table.marker.layout.placeholders[i])) {
        replace(old.place.fields[i], fields[i]);
      }
    }
    const auto indent = indent_of(m_table.lines[old.line]);
    const auto lead = comment_lines(comment, indent) + indent;
    const auto start = old.place.text.begin();
    if (old.starts_line) {
      replace({m_table.lines[old.line - old.comment_lines].begin(), start}, lead);
    } else {
      replace({start, start}, m_newline + lead);
    }
  }

  /// After the entry `previous`, or else after the marker.
  void add(const entry_table::row* previous, const std::vector<std::string>& fields,
           std::string_view comment) {
    const auto& rows = m_table.rows;
    const auto indent =
        indent_of(m_table.lines[rows.empty() ? m_table.marker.first_line
                                             : (previous ? *previous : rows.front()).line]);
    const auto added =
        m_newline + comment_lines(comment, indent) + indent + m_table.marker.layout.filled(fields);
    if (!previous) return insert(m_table.lines[m_table.marker.last_line].end(), added);
    const auto end = previous->place.text.end();
    const auto line_end = m_table.lines[m_table.line_of(&previous->place.text.back())].end();
    const auto rest = trimmed({end, line_end});
    const bool is_remark =
        rest.starts_with("//") || (rest.starts_with("/*") && rest.find("*/") == rest.size() - 2);
    insert(rest.empty() || is_remark ? line_end : end, added);
    if (previous->place.lacks_comma) insert(end, ",");
  }

 private:
  void replace(std::string_view part, const std::string& with) {
    m_text.replace(part.data() - m_original.data(), part.size(), with);
  }
  void insert(std::string_view::iterator at, const std::string& added) { replace({at, at}, added); }

  std::string comment_lines(std::string_view comment, const std::string& indent) const {
    const auto opening = indent + "// ";
    std::string lines;
    for (const auto& line :
         wrapped(trimmed(printable(comment)), columns - std::min(opening.size(), columns / 2))) {
      const auto words = trimmed(line);
      // A final backslash would draw the next line into the comment.
      lines += opening + std::string(words) + (words.ends_with('\\') ? "." : "") + m_newline;
    }
    return lines;
  }

  std::string_view m_original;
  const entry_table& m_table;
  std::string m_text;
  std::string m_newline = "\n";
};

std::vector<std::string> fields_of(const entry_table& table, const space& variants,
                                   const entry_key& key, const variant& values) {
  std::vector<std::string> fields;
  for (const auto& name : table.marker.layout.placeholders) {
    const auto k = variants.find_knob(name);
    const auto in_key = std::ranges::find(table.key_names, name) - table.key_names.begin();
    fields.push_back(k ? std::to_string(values.at(*k)) : key.at(in_key));
  }
  return fields;
}

/// A table keeps its direction, since one that is searched for the first match has the newest
/// first.
const entry_table::row* row_before(const entry_table& table, const entry_key& key) {
  const auto& rows = table.rows;
  const bool descends =
      !rows.empty() && compare_keys(rows.front().entry.key, rows.back().entry.key) > 0;
  const entry_table::row* previous = nullptr;
  for (const auto& row : rows) {
    if ((compare_keys(row.entry.key, key) > 0) == descends) previous = &row;
  }
  return previous;
}

/// How far an entry's field is from the one wanted. 0 stands for any value.
double distance(const std::string& field, const std::string& wanted) {
  constexpr double unrelated = 100;
  if (compare_fields(field, wanted) == 0) return 0;
  const auto has = static_cast<double>(constant_value(field).value_or(-1));
  const auto wants = static_cast<double>(constant_value(wanted).value_or(-1));
  if (has == 0) return 0.5;
  return has > 0 && wants > 0 ? 1 + std::abs(std::log2(has / wants)) : unrelated;
}
}  // namespace

policy_header::policy_header(std::string text, std::string file_name, space variants,
                             std::vector<std::string> axis_names)
    : m_text(std::move(text)),
      m_file_name(std::move(file_name)),
      m_space(std::move(variants)),
      m_axis_names(std::move(axis_names)) {
  read_table();
}

entry_table policy_header::read_table() const {
  return {m_text, m_file_name, m_space, m_axis_names};
}

std::vector<std::string> policy_header::key_axes() const {
  std::vector<std::string> axes;
  const auto table = read_table();
  for (const auto& name : table.key_names) {
    const auto axis = name == "sm" ? std::nullopt : axis_of(name, m_axis_names);
    if (axis && std::ranges::count(axes, *axis) == 0) axes.push_back(*axis);
  }
  return axes;
}

entry_key policy_header::key_for(int sm, const axis_values& axes) const {
  const auto table = read_table();
  auto key = table.key_names;
  for (auto& field : key) field = field == "sm" ? std::to_string(sm) : axis_text(field, axes);
  const auto fields = fields_of(table, m_space, key, variant(m_space.knobs.size()));
  const auto entry = table.marker.layout.filled(fields);
  if (entry != printable(entry) ||
      !std::ranges::equal(match_layout(table.marker.layout, entry).fields, fields)) {
    fail_at(m_file_name, table.marker.first_line,
            "an entry with this layout cannot hold " + printable(describe(key)));
  }
  return key;
}

std::string policy_header::describe(const entry_key& key) const {
  auto parts = read_table().key_names;
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] += "=" + key.at(i);
  return join(parts, " ");
}

std::vector<policy_entry> policy_header::entries() const {
  const auto table = read_table();
  std::vector<policy_entry> all(table.rows.size());
  std::ranges::transform(table.rows, all.begin(), &entry_table::row::entry);
  return all;
}

std::optional<policy_entry> policy_header::find(const entry_key& key) const {
  const auto table = read_table();
  const auto* row = table.find(key);
  return row ? std::optional(row->entry) : std::nullopt;
}

std::optional<variant> policy_header::starting_point(const entry_key& key) const {
  const auto table = read_table();
  std::optional<variant> nearest;
  std::tuple<bool, std::int64_t, double> least;
  for (const auto& row : table.rows) {
    bool is_for_other_cells = false;
    std::int64_t age = 0;
    double apart = 0;
    for (std::size_t i = 0; i < key.size(); ++i) {
      const auto& field = row.entry.key.at(i);
      if (table.key_names[i] == "sm") {
        age = constant_value(key[i]).value_or(0) - constant_value(field).value_or(0);
      } else {
        apart += distance(field, key[i]);
        is_for_other_cells = is_for_other_cells || distance(field, key[i]) >= 1;
      }
    }
    const std::tuple rank(is_for_other_cells, age, apart);
    if (age < 0 || !row.entry.values || (nearest && rank >= least)) continue;
    nearest = row.entry.values;
    least = rank;
  }
  return nearest;
}

void policy_header::set(const entry_key& key, const variant& values, std::string_view comment) {
  const auto table = read_table();
  const auto fields = fields_of(table, m_space, key, values);
  editor edit(m_text, table);
  if (const auto* old = table.find(key)) {
    edit.rewrite(*old, fields, m_space, comment);
  } else {
    edit.add(row_before(table, key), fields, comment);
  }
  const auto written = policy_header(edit.text(), m_file_name, m_space, m_axis_names).find(key);
  if (!written || written->values != values) {
    fail_at(m_file_name, table.marker.first_line,
            "the entry for " + printable(describe(key)) + " would not read back as written");
  }
  m_text = edit.text();
}

std::vector<variant> newest_values(std::string_view header, const space& variants, int sm) try {
  std::vector<std::string> axis_names;
  for (const auto& marker : find_markers(lines_of(header, ""))) {
    for (const auto& name : marker.layout.placeholders) axis_names.emplace_back(axis_part(name));
  }
  const entry_table table(header, "", variants, axis_names);
  const std::size_t at = std::ranges::find(table.key_names, "sm") - table.key_names.begin();
  std::map<std::int64_t, std::vector<variant>> by_sm;
  for (const auto& row : table.rows) {
    const auto& key = row.entry.key;
    const auto own = at < key.size() ? constant_value(key[at]).value_or(0) : 0;
    if (own <= sm && row.entry.values) by_sm[own].push_back(*row.entry.values);
  }
  return by_sm.empty() ? std::vector<variant>{} : by_sm.rbegin()->second;
} catch (const bad_input&) {
  return {};
}
}  // namespace photofinish::tune
