#include "report/explanation.hpp"

#include "report/phrases.hpp"
#include "support/format.hpp"
#include "support/table.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <utility>

namespace photofinish::report {
namespace {
using compare::state_comparison;
using strings = std::vector<std::string>;

constexpr std::size_t most_kernels = 4;
constexpr std::size_t most_shapes = 3;  // of one kernel on one side

std::vector<const state_comparison*> explained_states(const compare::comparison& result) {
  if (std::ranges::none_of(result.states,
                           [](const auto& state) { return state.explanation.has_value(); })) {
    return {};
  }
  auto states = result.by_importance();
  std::erase_if(states,
                [&](const auto* state) { return !state->explanation || result.hides(*state); });
  return states;
}

strings figures(const results::gpu_operation& operation) {
  const auto& shape = operation.shape;
  strings cells{formatted("{:.6g}", operation.launches), format_time(operation.seconds)};
  if (shape.kind != results::operation_kind::kernel) {
    cells.push_back(format_bytes(static_cast<double>(shape.bytes)));
    return cells;
  }
  cells.insert(cells.end(),
               {compare::dimensions_phrase(shape.grid), compare::dimensions_phrase(shape.block),
                std::to_string(shape.registers),
                formatted("{}+{}", shape.static_shared_bytes, shape.dynamic_shared_bytes),
                shape.local_bytes ? std::to_string(*shape.local_bytes) : "?"});
  return cells;
}

struct work_table {
  table shown;
  std::string rest;  // what it leaves out
};

work_table table_of(const compare::explanation& found) {
  const bool has_sizes = std::ranges::any_of(found.work, [](const auto& work) {
    const auto& some = work.sides.base.empty() ? work.sides.target : work.sides.base;
    return !some.empty() && some.front().shape.kind != results::operation_kind::kernel;
  });
  table rows{.headings = {"work", "side", "launches", "time", has_sizes ? "grid/size" : "grid",
                          "block", "regs", "shared B", "local B"}};
  std::size_t left_out = 0;
  for (std::size_t place = 0; place < found.work.size(); ++place) {
    auto label = shortened(found.work[place].label, 80);
    const auto add_row = [&](results::side one, strings cells) {
      cells.insert(cells.begin(), {std::exchange(label, ""), name(one)});
      cells.resize(rows.headings.size());
      rows.rows.push_back(std::move(cells));
    };
    const bool is_shown = place < most_kernels;
    for (const auto one : results::both_sides) {
      const auto& operations = found.work[place].sides[one];
      const auto shown = is_shown ? std::min(operations.size(), most_shapes) : 0;
      if (is_shown && operations.empty()) add_row(one, {"0"});
      for (std::size_t i = 0; i < shown; ++i) add_row(one, figures(operations[i]));
      left_out += operations.size() - shown;
    }
  }
  return {.shown = rows.without_empty_columns(),
          .rest = left_out == 0 ? ""
                                : formatted("The HTML and JSON reports have {}.",
                                            counted(left_out, "more row"))};
}

std::string title(const state_namer& name_of, const state_comparison& state) {
  return formatted("{}, {} {}", shortened(name_of(state), 200), status_phrase(state.status),
                   change_phrase(state));
}
}  // namespace

strings explanation_lines(const compare::comparison& result, const terminal& screen) {
  const state_namer namer(result);
  strings lines;
  const auto add = [&](const std::string& label, const std::string& text) {
    std::ranges::move(split(paragraph(label, text, screen), '\n'), std::back_inserter(lines));
  };
  for (const auto* state : explained_states(result)) {
    const auto found = state->explanation.value_or(compare::explanation{});
    lines.emplace_back();
    add("", title(namer, *state));
    add("  Why: ", found.summary);
    auto [rows, rest] = table_of(found);
    if (rows.rows.empty()) continue;
    // Names get lines of their own, since the figures take most of 80 columns.
    strings labels{""};
    rows.headings[0].clear();
    for (auto& row : rows.rows) labels.push_back(std::exchange(row[0], ""));
    const auto plain = rows.plain_lines(2);
    for (std::size_t line = 0; line < plain.size(); ++line) {
      add("  ", labels[line]);
      lines.push_back("  " + plain[line]);
    }
    add("  ", rest);
  }
  return lines;
}

std::string explanation_markdown(const compare::comparison& result, std::size_t most_bytes) {
  const state_namer namer(result);
  std::string text;
  for (const auto* state : explained_states(result)) {
    const auto found = state->explanation.value_or(compare::explanation{});
    const auto [rows, rest] = table_of(found);
    auto part = formatted("{}\n**{}:** {}\n", text.empty() ? "\n## What Differs\n" : "",
                          markdown_text(title(namer, *state)), markdown_text(found.summary));
    if (!rows.rows.empty()) part += "\n" + rows.markdown();
    if (!rest.empty()) part += "\n" + rest + "\n";
    if (text.size() + part.size() > most_bytes) break;
    text += part;
  }
  return text;
}
}  // namespace photofinish::report
