#include "suites/stock/dialect.hpp"
#include "suites/stock/selection.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <set>

namespace photofinish::suites {
namespace {
using strings = std::vector<std::string>;

bool is_named(const std::string& name, const std::string& wanted) {
  return name == wanted || name.starts_with(wanted + "/") || name.starts_with(wanted + "<");
}

/// Its arguments are compiled in, so `-a` can only choose among them.
bool has_value(const results::state_id& id, const axis_spec& spec) {
  const auto axes = with_arguments_as_axes(id).axes;
  const auto axis = std::ranges::find(axes, spec.name, &results::axis_value::name);
  if (axis == axes.end()) {
    strings names(axes.size());
    std::ranges::transform(axes, names.begin(), &results::axis_value::name);
    throw bad_input(formatted("-a {} of benchmark {}: {}", spec.name, id.benchmark,
                              not_among("axis", spec.name, names)));
  }
  return asks_for_integer(spec, axis->value);
}

std::string as_pattern(const std::string& name) {
  std::string pattern;
  for (const char c : name) {
    if (std::string_view(R"(\^$.|?*+()[{)").find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

std::string without_digits(std::string text) {
  std::erase_if(text, [](char c) { return c >= '0' && c <= '9'; });
  return text;
}

/// The lines of a listing, less what a custom `main` also prints when there is nothing to list.
/// That may hold a time or a seed, and may leave a line unfinished.
strings names_in(const std::string& listing, const std::string& chatter) {
  auto names = split(listing, '\n');
  for (const auto& line : split(chatter, '\n')) {
    if (const auto same = std::ranges::find(names, without_digits(line), without_digits);
        same != names.end()) {
      names.erase(same);
    } else if (!names.empty()) {
      const auto shared = std::ranges::mismatch(line, names.front()).in1;
      const std::string start(line.begin(), shared);
      names.front().erase(0, shared == line.end() ? start.size() : start.rfind(' ') + 1);
      if (line.ends_with(names.back())) names.pop_back();
    }
  }
  std::erase(names, "");
  return names;
}

strings list_names(strings arguments, const ask_program& ask) {
  arguments.emplace_back("--benchmark_list_tests=true");
  const auto listing = ask(arguments);
  arguments.emplace_back("--benchmark_filter=^$");
  auto names = names_in(listing.output, ask(arguments).output);
  if (names.empty() && listing.bad_end) throw side_failure(*listing.bad_end);
  return names;
}

class google_dialect final : public dialect {
 public:
  google_dialect(const strings& arguments, const std::string& help, const ask_program& ask)
      : m_common(without_selection(arguments)) {
    select(list_names(m_common, ask), selection::parse(arguments));
    m_numbered = with_repeats_numbered(m_catalog.states);

    const auto set_default = [&](const std::string& flag, const char* value) {
      if (std::ranges::none_of(m_common, [&](auto& word) { return word.starts_with(flag); })) {
        m_common.push_back(flag + value);
      }
    };
    // Since 1.8 the time wants a unit, which earlier releases refuse.
    set_default("--benchmark_min_time=", help.find("<float>s") == help.npos ? "0.01" : "0.01s");
    set_default("--benchmark_repetitions=", "3");
  }

  const protocol::catalog& catalog() const override { return m_catalog; }

  strings arguments_for(const positions& states, const fs::path& results) const override {
    strings patterns;
    for (const auto state : states) patterns.push_back(as_pattern(name_of(state)));
    auto arguments = m_common;
    arguments.insert(arguments.end(),
                     {"--benchmark_filter=^(" + join(patterns, "|") + ")$",
                      "--benchmark_out=" + results.string(), "--benchmark_out_format=json",
                      "--benchmark_format=console", "--benchmark_color=false"});
    return arguments;
  }

  /// A filter cannot tell two of one name apart, so both always run.
  std::vector<results::state_id> saved_as(const positions& states) const override {
    std::vector<results::state_id> saved;
    for (const auto state : states) saved.push_back(m_numbered[state]);
    return saved;
  }

  /// It runs them in the order of its list, and prints each one's name when it has finished.
  std::optional<std::size_t> suspect(const positions& states,
                                     const std::string& output) const override {
    std::optional<std::size_t> first;
    for (std::size_t at = 0; at < states.size(); ++at) {
      const auto printed = [&](const char* ending) {
        return output.find("\n" + name_of(states[at]) + ending) != std::string::npos;
      };
      if (!printed(" ") && !printed("_mean ") && (!first || states[at] < states[*first]))
        first = at;
    }
    return first;
  }

  bool found_nothing(const std::string& output) const override {
    return output.find("Failed to match any benchmarks") != std::string::npos;
  }

 private:
  const std::string& name_of(std::size_t state) const { return m_catalog.states[state].benchmark; }

  void select(const strings& names, const selection& asked) {
    std::set<std::string> matched;
    for (const auto& name : names) {
      const results::state_id id{.benchmark = name};
      const auto fits = [&](const selection::scope& scope) {
        return std::ranges::all_of(scope.axes, [&](auto& spec) { return has_value(id, spec); });
      };
      bool is_chosen = asked.chosen.empty();
      for (const auto& scope : asked.chosen) {
        if (!is_named(name, scope.benchmark)) continue;
        matched.insert(scope.benchmark);
        is_chosen = is_chosen || fits(scope);
      }
      if (is_chosen && fits(asked.global)) m_catalog.states.push_back(id);
    }
    for (const auto& scope : asked.chosen) {
      if (!matched.contains(scope.benchmark)) m_catalog.unmatched.push_back(scope.benchmark);
    }
  }

  protocol::catalog m_catalog;
  std::vector<results::state_id> m_numbered;
  strings m_common;
};
}  // namespace

results::state_id with_arguments_as_axes(const results::state_id& id) {
  results::state_id parts;
  strings words;
  for (const auto& part : split(id.benchmark, '/')) {
    const auto colon = part.rfind(':');
    const auto value = colon == std::string::npos ? part : part.substr(colon + 1);
    if (words.empty() || !parse_integer(value)) {
      words.push_back(part);
    } else if (colon == std::string::npos) {
      parts.axes.push_back({.name = formatted("arg{}", parts.axes.size()), .value = value});
    } else {
      parts.axes.push_back({.name = part.substr(0, colon), .value = value});
    }
  }
  parts.benchmark = join(words, "/");
  return parts;
}

std::unique_ptr<dialect> google_benchmark(const strings& arguments, const std::string& help,
                                          const ask_program& ask) {
  return std::make_unique<google_dialect>(arguments, help, ask);
}
}  // namespace photofinish::suites
