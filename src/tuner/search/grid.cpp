#include "tuner/search/grid.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"
#include "tune/source_text.hpp"
#include "tuner/search/selection.hpp"

#include <algorithm>

namespace photofinish::tuner {
namespace {
// An axis whose values are all smaller is more likely a count of something than a size.
constexpr std::int64_t least_size = 256;

strings axis_arguments(const std::string& axis, const std::set<std::string>& values) {
  return {"-a", formatted("{}=[{}]", axis, join({values.begin(), values.end()}, ","))};
}

group group_of(const listed_cell& cell, const strings& group_axes,
               const std::optional<tune::policy_header>& header, int sm) {
  tune::axis_values axes;
  strings parts;
  for (const auto& name : group_axes) {
    if (!cell.axes.contains(name)) continue;
    axes[name] = cell.axes.at(name);
    parts.push_back(name + "=" + axes[name]);
  }
  group found{.name = join(parts, " "), .combinations = {axes}};
  if (header) {
    found.key = header->key_for(sm, axes);
    found.name = header->describe(found.key);
  }
  if (found.name.empty()) found.name = "all";
  return found;
}
}  // namespace

strings grid::settings() const {
  return survey.kind == suites::program_kind::plain ? searched : beyond_selection(searched);
}

std::vector<strings> grid::selections_for(const std::vector<const group*>& wanted) const {
  strings narrowing;
  const bool has_one_benchmark = std::ranges::all_of(
      survey.cells, [&](auto& cell) { return cell.benchmark == survey.cells.front().benchmark; });
  for (const auto& axis : group_axes) {
    if (!has_one_benchmark || wanted.size() == groups.size()) break;
    std::set<std::string> values;
    for (const auto* one : wanted) {
      for (const auto& axes : one->combinations) values.insert(axes.at(axis));
    }
    const auto is_word = [](auto& text) { return std::ranges::all_of(text, is_name_character); };
    if (survey.axis_types.contains(axis) && std::ranges::all_of(values, is_word)) {
      narrowing = overridden(narrowing, axis_arguments(axis, values));
    }
  }
  std::vector<strings> selections{overridden(searched, narrowing)};
  if (unseen) selections.push_back(overridden(*unseen, narrowing));
  return selections;
}

grid_maker::grid_maker(crew& workers, program base, const recipe& how, const request& asked,
                       double deadline)
    : m_workers(&workers),
      m_base(std::move(base)),
      m_recipe(&how),
      m_timeout(asked.budget),
      m_deadline(deadline),
      m_grid{.searched = overridden(how.searched, asked.selection)} {
  m_grid.survey = list(m_base, m_grid.searched);
  if (m_grid.survey.cells.empty()) throw bad_input("the benchmark has no states to tune");
  for (const auto& cell : m_grid.survey.cells) {
    for (const auto& [name, value] : cell.axes) {
      if (std::ranges::count(m_grid.axis_names, name) == 0) m_grid.axis_names.push_back(name);
    }
  }
}

survey grid_maker::list(const program& runs, const strings& arguments) const {
  auto found = m_workers->ask<survey>(survey_order{runs, arguments, m_timeout}, m_deadline);
  if (!found.obstacle.empty()) throw cannot_finish("base does not start: it " + found.obstacle);
  return found;
}

strings grid_maker::group_axes(const std::optional<tune::policy_header>& header) const {
  strings axes;
  if (m_recipe->per) {
    for (const auto& name : *m_recipe->per) {
      const auto axis = tune::axis_of(name, axis_names());
      if (!axis) throw bad_input("%PER%: " + not_among("axis", name, axis_names()));
      if (std::ranges::count(axes, *axis) == 0) axes.push_back(*axis);
    }
    if (header && !std::ranges::is_permutation(axes, header->key_axes())) {
      throw bad_input(formatted("%PER% names the axes [{}], but the entries of {} depend on [{}]",
                                join(axes, ", "), m_recipe->header.string(),
                                join(header->key_axes(), ", ")));
    }
    return axes;
  }
  if (header) return header->key_axes();
  for (const auto& [name, type] : m_grid.survey.axis_types) {
    if (type == "type" && std::ranges::count(axis_names(), name) > 0) axes.push_back(name);
  }
  return axes;
}

std::optional<strings> grid_maker::made_up_sizes() const {
  std::optional<strings> arguments;
  std::int64_t largest = least_size - 1;
  for (const auto& [name, type] : m_grid.survey.axis_types) {
    if (type != "int64" || std::ranges::count(m_grid.group_axes, name) > 0) continue;
    std::vector<std::int64_t> seen;
    for (const auto& cell : m_grid.survey.cells) {
      if (cell.axes.contains(name)) seen.push_back(parse_integer(cell.axes.at(name)).value_or(0));
    }
    if (seen.size() < m_grid.survey.cells.size() || std::ranges::max(seen) <= largest) continue;
    largest = std::ranges::max(seen);
    std::erase_if(seen, [](std::int64_t size) { return size < 1; });
    std::set<std::string> sizes;
    for (const auto size : sizes_among(seen)) sizes.insert(std::to_string(size));
    arguments = axis_arguments(name, sizes);
  }
  return arguments;
}

std::vector<listed_cell> grid_maker::unseen_cells() {
  const auto changes = m_recipe->unseen ? m_recipe->unseen : made_up_sizes();
  if (!changes || changes->empty()) return {};
  m_grid.unseen = overridden(m_grid.searched, *changes);
  auto runs = m_base;
  runs.name += unseen_suffix;
  auto cells = list(runs, *m_grid.unseen).cells;
  std::erase_if(cells, [&](const listed_cell& cell) {
    return std::ranges::count(m_grid.survey.cells, cell.key, &listed_cell::key) > 0;
  });
  if (cells.empty()) m_grid.unseen.reset();
  return cells;
}

grid grid_maker::finish(const std::optional<tune::policy_header>& header, int sm) {
  m_grid.group_axes = group_axes(header);
  auto& groups = m_grid.groups;
  for (const auto& cell : m_grid.survey.cells) {
    const auto own = group_of(cell, m_grid.group_axes, header, sm);
    auto known = std::ranges::find(groups, own.name, &group::name);
    if (known == groups.end()) known = groups.insert(known, own);
    known->combinations.insert(*own.combinations.begin());
    known->cells.push_back(cell);
  }
  for (const auto& cell : unseen_cells()) {
    const auto name = group_of(cell, m_grid.group_axes, header, sm).name;
    const auto known = std::ranges::find(groups, name, &group::name);
    if (known != groups.end()) known->unseen.push_back(cell);
  }
  return m_grid;
}
}  // namespace photofinish::tuner
