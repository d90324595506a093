#include "suites/stock/dialect.hpp"
#include "suites/stock/nvbench_listing.hpp"
#include "suites/stock/selection.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <set>
#include <span>

namespace photofinish::suites {
namespace {
using strings = std::vector<std::string>;

constexpr std::size_t most_states = 1'000'000;

/// Enough samples for a steady median: five, or those of two milliseconds, within a second.
/// Releases differ in their flags, which the help lists unless a custom `main` has its own. What
/// the user has set stays.
strings short_run_flags(const strings& given, const std::string& help) {
  const auto gave = [&](std::initializer_list<const char*> flags) {
    return std::ranges::find_first_of(given, flags) != given.end();
  };
  const auto lists = [&](const std::string& flag) { return help.find(flag) != std::string::npos; };
  strings flags;
  const auto add = [&](const strings& words) {
    if (!gave({words[0].c_str()}) && (lists(words[0]) || !lists("--axis"))) {
      flags.insert(flags.end(), words.begin(), words.end());
    }
  };
  if (!gave({"--stopping-criterion"})) {
    // A criterion must come before its parameters.
    if (!gave({"--min-time", "--max-noise"})) add({"--stopping-criterion", "stdrel"});
    add({"--min-time", "0.002"});
    add({"--max-noise", "1000"});
  }
  add({"--min-samples", "5"});
  add({"--timeout", "1"});
  add({"--no-batch"});
  add({"--batch-target-time", "0.001"});
  if (!gave({"-d", "--device"})) add({"--devices", "0"});
  return flags;
}

/// Nothing if the grammar of `-a` cannot name this value.
std::optional<std::string> pin(const listed_axis& axis, const std::string& value) {
  const auto is_plain = [](const std::string& text, const char* special) {
    return !text.empty() && trimmed(text) == text && text.find_first_of(special) == text.npos;
  };
  if (!is_plain(axis.name, "[]=") || !is_plain(value, "[],")) return std::nullopt;
  if (value.find(':') != std::string::npos) {
    // Outside a list a colon means a range. A type that is listed twice still runs once.
    if (axis.type != "type") return std::nullopt;
    return formatted("{0}=[{1},{1}]", axis.name, value);
  }
  if (!axis.power_of_two) return formatted("{}={}", axis.name, value);
  const auto number = static_cast<std::uint64_t>(parse_integer(value).value_or(0));
  return formatted("{}[pow2]={}", axis.name, std::countr_zero(number));
}

class nvbench_dialect final : public dialect {
 public:
  nvbench_dialect(const strings& arguments, const std::string& help, const ask_program& ask) {
    const auto asked = selection::parse(arguments);
    m_common = asked.global.others;
    // The log is how a hang is told from a long run, and a crash traced to its state.
    std::erase_if(m_common, [](const auto& word) { return word == "-q" || word == "--quiet"; });
    auto listing = m_common;
    listing.emplace_back("--jsonlist-benches");
    const auto all = read_nvbench_listing(ask(listing));
    std::ranges::move(short_run_flags(m_common, help), std::back_inserter(m_common));

    for (const auto& scope : asked.chosen) {
      auto found = std::ranges::find(all, scope.benchmark, &listed_benchmark::name);
      const auto index = parse_integer(scope.benchmark).value_or(-1);
      if (found == all.end() && index >= 0 && index < std::ssize(all)) found = all.begin() + index;
      if (found == all.end()) {
        m_catalog.unmatched.push_back(scope.benchmark);
      } else {
        add(*found, all, asked.global, scope);
      }
    }
    if (!asked.chosen.empty()) return;
    for (const auto& benchmark : all) add(benchmark, all, asked.global, {});
  }

  const protocol::catalog& catalog() const override { return m_catalog; }

  strings arguments_for(const positions& states, const fs::path& results) const override {
    auto arguments = m_common;
    arguments.insert(arguments.end(), {"--jsonbin", results});
    for (const auto at : distinct_requests(states)) {
      const auto& words = m_requests[states[at]].arguments;
      arguments.insert(arguments.end(), words.begin(), words.end());
    }
    return arguments;
  }

  std::vector<results::state_id> saved_as(const positions& states) const override {
    std::vector<results::state_id> asked;
    for (const auto state : states) asked.push_back(m_catalog.states[state]);
    return with_repeats_numbered(std::move(asked));
  }

  std::optional<std::size_t> suspect(const positions& states,
                                     const std::string& output) const override {
    if (output.find("\n# Benchmark Results") != std::string::npos) return std::nullopt;
    const auto lines = split(output, '\n');
    auto begun = std::ranges::count_if(lines, [](auto& line) { return line.starts_with("Run: "); });
    for (const auto at : distinct_requests(states)) {
      begun -= m_requests[states[at]].states_run;
      if (begun <= 0) return at;
    }
    return std::nullopt;
  }

 private:
  struct request {
    strings arguments;
    std::ptrdiff_t states_run = 1;  // more where an axis cannot be pinned
  };

  /// Places in `states`. Those that differ only on an axis that cannot be pinned share one.
  positions distinct_requests(const positions& states) const {
    positions places;
    std::set<strings> shared;
    for (std::size_t at = 0; at < states.size(); ++at) {
      const auto& own = m_requests[states[at]];
      if (own.states_run == 1 || shared.insert(own.arguments).second) places.push_back(at);
    }
    return places;
  }

  void add(listed_benchmark benchmark, const std::vector<listed_benchmark>& all,
           const selection::scope& global, const selection::scope& own) {
    for (const auto* scope : {&global, &own}) {
      for (const auto& spec : scope->axes) benchmark.replace_values(spec);
    }
    // NVBench takes any name that starts with a digit for an index.
    const auto& name = benchmark.name;
    const bool by_name = std::isalpha(static_cast<unsigned char>(name[0])) != 0 &&
                         std::ranges::count(all, name, &listed_benchmark::name) == 1;
    request start{.arguments = {"-b", by_name ? name : std::to_string(benchmark.index)}};
    start.arguments.insert(start.arguments.end(), own.others.begin(), own.others.end());
    add_product(benchmark.axes, {.benchmark = name, .device = 0}, start);
  }

  void add_product(std::span<const listed_axis> axes, const results::state_id& id,
                   const request& so_far) {
    if (axes.empty()) {
      if (m_requests.size() == most_states) {
        throw bad_input(
            formatted("it has over {} states; choose some with -b and -a", most_states));
      }
      m_catalog.states.push_back(id);
      m_requests.push_back(so_far);
      return;
    }
    const auto& axis = axes.front();
    for (const auto& value : axis.values) {
      auto narrower = id;
      auto longer = so_far;
      narrower.axes.push_back({.name = axis.name, .value = value});
      if (const auto spec = pin(axis, value)) {
        longer.arguments.insert(longer.arguments.end(), {"-a", *spec});
      } else {
        longer.states_run *= std::ssize(axis.values);
      }
      add_product(axes.subspan(1), narrower, longer);
    }
  }

  protocol::catalog m_catalog;
  std::vector<request> m_requests;
  strings m_common;
};
}  // namespace

std::unique_ptr<dialect> stock_nvbench(const strings& arguments, const std::string& help,
                                       const ask_program& ask) {
  return std::make_unique<nvbench_dialect>(arguments, help, ask);
}
}  // namespace photofinish::suites
