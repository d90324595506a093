#include "suites/stock/dialect.hpp"
#include "suites/stock/selection.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::suites {
namespace {
/// From the lines "state BENCHMARK AXIS=VALUE...", among whatever its launcher prints.
std::vector<results::state_id> listed_transfer_states(const answer& listing) {
  std::vector<results::state_id> states;
  for (const auto& line : split(listing.output, '\n')) {
    const auto words = split(trimmed(line), ' ');
    if (words.size() < 2 || words[0] != "state") continue;
    states.push_back({.benchmark = words[1]});
    for (std::size_t at = 2; at < words.size(); ++at) {
      const auto equals = words[at].find('=');
      states.back().axes.push_back({words[at].substr(0, equals), words[at].substr(equals + 1)});
    }
  }
  if (states.empty()) throw listing.bad_end.value_or(side_failure("listed no states"));
  return states;
}

/// A state without the axis, such as sending raw, is not narrowed by it.
bool fits_axis(const results::state_id& id, const axis_spec& spec) {
  const std::vector<std::string> names{"codec", "chunk_size"};
  if (std::ranges::count(names, spec.name) == 0) {
    throw bad_input(formatted("-a {}: {}", spec.name, not_among("axis", spec.name, names)));
  }
  const auto axis = std::ranges::find(id.axes, spec.name, &results::axis_value::name);
  if (axis == id.axes.end()) return true;
  if (spec.name == "codec") return std::ranges::count(string_values(spec.values), axis->value) > 0;
  return asks_for_integer(spec, axis->value);
}

/// Its phases feed one another, so a process measures all that its own flags ask for.
class transfer_dialect final : public dialect {
 public:
  transfer_dialect(const std::vector<std::string>& arguments, const ask_program& ask)
      : m_common(without_selection(arguments)) {
    auto listing = m_common;
    listing.emplace_back("--list-states");
    select(listed_transfer_states(ask(listing)), selection::parse(arguments));
  }

  const protocol::catalog& catalog() const override { return m_catalog; }

  std::vector<std::string> arguments_for(const positions& /*states*/,
                                         const fs::path& results) const override {
    auto arguments = m_common;
    arguments.insert(arguments.end(), {"--json", results.string()});
    return arguments;
  }

  std::vector<results::state_id> saved_as(const positions& states) const override {
    std::vector<results::state_id> saved;
    for (const auto state : states) saved.push_back(m_catalog.states[state]);
    return saved;
  }

  std::optional<std::size_t> suspect(const positions& /*states*/,
                                     const std::string& /*output*/) const override {
    return std::nullopt;
  }

  bool fails_as_a_whole() const override { return true; }

 private:
  void select(const std::vector<results::state_id>& all, const selection& asked) {
    for (const auto& id : all) {
      const auto fits = [&](const selection::scope& scope) {
        return std::ranges::all_of(scope.axes, [&](auto& spec) { return fits_axis(id, spec); });
      };
      const auto names_it = [&](auto& scope) {
        return scope.benchmark == id.benchmark && fits(scope);
      };
      if (fits(asked.global) &&
          (asked.chosen.empty() || std::ranges::any_of(asked.chosen, names_it))) {
        m_catalog.states.push_back(id);
      }
    }
    for (const auto& scope : asked.chosen) {
      if (std::ranges::count(all, scope.benchmark, &results::state_id::benchmark) == 0) {
        m_catalog.unmatched.push_back(scope.benchmark);
      }
    }
  }

  protocol::catalog m_catalog;
  std::vector<std::string> m_common;
};
}  // namespace

std::unique_ptr<dialect> transfer_benchmark(const std::vector<std::string>& arguments,
                                            const std::string& /*help*/, const ask_program& ask) {
  return std::make_unique<transfer_dialect>(arguments, ask);
}
}  // namespace photofinish::suites
