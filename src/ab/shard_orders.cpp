#include "ab/shard_orders.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "support/version.hpp"

#include <charconv>

// JSON would not do, since paths and arguments need not be UTF-8.
namespace photofinish::ab {
namespace {
// Each type's fields are listed once, for both directions.
void fields(auto& pass, command& line) { pass(line.arguments, line.directory, line.environment); }
void fields(auto& pass, own_libraries::of_a_side& own) { pass(own.folders, own.made); }

void fields(auto& pass, race::entry& entered) {
  auto& spec = entered.spec;
  pass(spec.name, spec.is_command, spec.may_use_gpu, spec.skims, spec.programs, spec.logs);
  pass(entered.description.name, entered.description.arguments, entered.description.skimmed);
}

void fields(auto& pass, shard_orders& orders) {
  auto& race = orders.race;
  pass(orders.entries, orders.rules.thresholds, orders.rules.libraries);
  pass(race.budget, race.timeout, race.threshold, race.seed, race.in_turn, race.benchmarks);
  pass(orders.gpu.patience, orders.gpu.allow_busy, orders.gpu.turns, orders.shards, orders.explain);
}

/// Writes what it is given into words, or reads it back from them. A value passes through the same
/// code both ways, and writing leaves it as it was.
class passage {
 public:
  passage() = default;
  explicit passage(std::vector<std::string> words) : m_words(std::move(words)), m_reads(true) {}

  const std::vector<std::string>& words() const { return m_words; }
  void operator()(auto&... values) { (pass(values), ...); }

 private:
  void pass(std::string& text) {
    if (!m_reads) return m_words.push_back(text);
    if (m_next == m_words.size()) throw bad_input("the orders are cut short");
    text = m_words[m_next++];
  }

  void pass(fs::path& path) {
    std::string text = path;
    pass(text);
    path = text;
  }

  template <typename Value>
  void pass(Value& value) {
    if constexpr (std::is_enum_v<Value> || std::is_same_v<Value, bool>) {
      auto number = static_cast<int>(value);
      pass(number);
      value = static_cast<Value>(number);
    } else if constexpr (std::is_arithmetic_v<Value>) {
      auto text = formatted("{}", value);
      pass(text);
      if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{}) {
        throw bad_input("the orders are damaged");
      }
    } else {
      fields(*this, value);
    }
  }

  template <typename Value>
  void pass(results::per_side<Value>& both) {
    (*this)(both.base, both.target);
  }

  template <typename First, typename Second>
  void pass(std::pair<First, Second>& both) {
    (*this)(both.first, both.second);
  }

  template <typename Value>
  void pass(std::optional<Value>& value) {
    bool is_set = value.has_value();
    pass(is_set);
    if (is_set) pass(value ? *value : value.emplace());
  }

  template <typename Value>
  void pass(std::vector<Value>& values) {
    auto count = values.size();
    pass(count);
    for (std::size_t at = 0; at < count; ++at) pass(m_reads ? values.emplace_back() : values[at]);
  }

  template <typename Value>
  void pass(std::map<std::string, Value>& values) {
    std::vector<std::pair<std::string, Value>> listed(values.begin(), values.end());
    pass(listed);
    values.insert(listed.begin(), listed.end());
  }

  void pass(workspace::threshold_rules& rules) {
    auto listed = rules.listed();
    pass(listed);
    if (!m_reads) return;
    for (const auto& [pattern, fraction] : listed) rules.add(pattern, fraction);
  }

  std::vector<std::string> m_words;
  bool m_reads = false;
  std::size_t m_next = 0;
};

void apply_rules(race::entry& entered, const entry_rules& rules,
                 const std::shared_ptr<const own_libraries>& own) {
  const auto& suite = entered.spec.name;
  const auto found = rules.thresholds.find(suite);
  entered.threshold_for =
      [own_rules = found == rules.thresholds.end() ? workspace::threshold_rules{} : found->second](
          const std::string& benchmark) { return own_rules.find(benchmark); };
  if (own->empty()) return;
  entered.spec.vet_libraries = [own, suite](results::side one, const auto& loaded) {
    own->check(suite, one, loaded);
  };
}
}  // namespace

void write_orders(const fs::path& file, shard_orders orders) {
  passage out;
  std::string release = version();
  out(release, orders);
  write_file(file, join(out.words(), std::string(1, '\0')));
}

shard_orders read_orders(const fs::path& file) {
  passage in(split(read_file(file, 256 << 20), '\0'));
  std::string release;
  in(release);
  if (release != version()) {
    throw bad_input(formatted("{} holds no orders for photofinish {}", file.string(), version()));
  }
  shard_orders orders;
  in(orders);
  const auto own = std::make_shared<const own_libraries>(orders.rules.libraries);
  for (auto& entered : orders.entries) apply_rules(entered, orders.rules, own);
  return orders;
}
}  // namespace photofinish::ab
