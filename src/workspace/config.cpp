#include "workspace/config.hpp"

#include "support/format.hpp"
#include "support/text.hpp"
#include "workspace/review_config.hpp"

#define TOML_ENABLE_FORMATTERS 0
#define TOML_MAX_NESTED_VALUES 8
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

namespace photofinish::workspace {
namespace {
constexpr std::size_t most_bytes = 256 << 10;
// Dotted keys nest without brackets, so this bounds depth as well.
constexpr std::size_t most_bytes_per_line = 4096;

[[noreturn]] void reject(std::size_t line, const std::string& cause) {
  throw bad_input(formatted("{}:{}: {}", config_name, line, cause));
}

[[noreturn]] void reject(const toml::node& at, const std::string& cause) {
  reject(at.source().begin.line, cause);
}

std::string string_in(const toml::node& node, std::string_view key) {
  auto text = node.value_exact<std::string>();
  if (!text) reject(node, formatted("'{}' takes text in quotes", key));
  if (text->find('\0') != std::string::npos) reject(node, formatted("'{}' holds a NUL", key));
  // A script of several lines that was saved on Windows must not hand the shell carriage returns.
  std::erase(*text, '\r');
  return *text;
}

const toml::table& table_in(const toml::node& node, std::string_view key) {
  if (!node.is_table()) reject(node, formatted("'{}' must be a table", key));
  return *node.as_table();
}

/// Hands out a table's values, and objects to the keys that nobody asked for.
class fields {
 public:
  explicit fields(const toml::table& table) : m_table(&table) {}

  const toml::node* find(const std::string& key) {
    m_known.push_back(key);
    return m_table->get(key);
  }

  std::string text(const std::string& key) {
    const auto* node = find(key);
    return node == nullptr ? "" : string_in(*node, key);
  }

  std::vector<std::string> list(const std::string& key) {
    std::vector<std::string> items;
    const auto* node = find(key);
    if (node == nullptr) return items;
    if (!node->is_array()) reject(*node, formatted(R"('{}' takes a list, like ["a", "b"])", key));
    for (const auto& item : *node->as_array()) items.push_back(string_in(item, key));
    return items;
  }

  bool flag(const std::string& key, bool fallback) {
    const auto* node = find(key);
    if (node == nullptr) return fallback;
    if (!node->is_boolean()) reject(*node, formatted("'{}' takes true or false", key));
    return node->value_or(fallback);
  }

  /// From the repository's root.
  std::vector<std::string> globs(const std::string& key) {
    auto items = list(key);
    for (auto& glob : items) {
      glob = fs::path(glob).lexically_normal().relative_path();
      if (glob.starts_with("..")) {
        reject(*m_table, formatted("the path '{}' leaves the repository", glob));
      }
    }
    return items;
  }

  const toml::table& table(const std::string& key) {
    static const toml::table empty;
    const auto* node = find(key);
    return node == nullptr ? empty : table_in(*node, key);
  }

  /// Those written as [[header]].
  std::vector<const toml::table*> tables(const std::string& key, std::string_view header) {
    std::vector<const toml::table*> items;
    const auto* node = find(key);
    if (node == nullptr) return items;
    if (!node->is_array_of_tables()) {
      reject(*node, formatted("write each {} under its own [[{}]]", key, header));
    }
    for (const auto& item : *node->as_array()) items.push_back(item.as_table());
    return items;
  }

  void reject_others() const {
    for (const auto& [key, value] : *m_table) {
      if (std::ranges::find(m_known, key.str()) == m_known.end()) {
        reject(value, not_among("key", key.str(), m_known));
      }
    }
  }

 private:
  const toml::table* m_table;
  std::vector<std::string> m_known;
};

build_config build_from(const toml::table& table) {
  fields keys(table);
  build_config build{.require = keys.text("require"),
                     .configure = keys.text("configure"),
                     .command = keys.text("command"),
                     .directory = keys.text("directory"),
                     .compiler_cache = keys.flag("compiler_cache", true)};
  keys.reject_others();
  return build;
}

threshold_rules thresholds_from(const toml::table& table) {
  threshold_rules rules;
  for (const auto& [pattern, value] : table) {
    const double percent = value.is_number() ? value.value_or(0.0) : 0;
    if (std::isnan(percent) || percent <= 0 || percent >= 100) {
      reject(value, formatted("the threshold of '{}' must be a number of percent, above 0 and "
                              "below 100; a pattern with a dot needs quotes",
                              pattern.str()));
    }
    try {
      rules.add(std::string(pattern.str()), percent / 100);
    } catch (const bad_input& error) {
      reject(value, error.what());
    }
  }
  return rules;
}

suite_config suite_from(const toml::table& table) {
  fields keys(table);
  suite_config suite{.name = keys.text("name"),
                     .executable = keys.text("executable"),
                     .command = keys.text("command"),
                     .args = keys.list("args"),
                     .cwd = keys.text("cwd"),
                     .targets = keys.list("targets"),
                     .paths = keys.globs("paths"),
                     .sources = keys.globs("sources"),
                     .skim = keys.list("skim"),
                     .thresholds = thresholds_from(keys.table("thresholds")),
                     .gpu = keys.flag("gpu", true)};
  for (const auto& [name, value] : keys.table("env")) {
    const auto number = value.value_exact<std::int64_t>();
    suite.env[std::string(name.str())] = number ? std::to_string(*number) : string_in(value, name);
  }
  keys.reject_others();

  if (suite.name.empty()) reject(table, "this suite needs a 'name'");
  if (suite.executable.empty() == suite.command.empty()) {
    reject(table, formatted("suite '{}' needs either 'executable' or 'command'", suite.name));
  }
  return suite;
}

contract_config contract_from(const toml::table& table) {
  fields keys(table);
  contract_config contract{.name = keys.text("name"),
                           .question = keys.text("question"),
                           .paths = keys.globs("paths"),
                           .names = keys.list("names")};
  keys.reject_others();
  if (contract.name.empty() || contract.question.empty() ||
      (contract.paths.empty() && contract.names.empty())) {
    reject(table, "a contract needs a 'name', a 'question', and 'paths' or 'names'");
  }
  return contract;
}

silence_config silence_from(const toml::table& table) {
  fields keys(table);
  silence_config silence{.check = keys.text("check"),
                         .reason = keys.text("reason"),
                         .paths = keys.globs("paths"),
                         .line = table.source().begin.line};
  keys.reject_others();
  if (silence.check.empty() || silence.reason.empty()) {
    reject(table, "a silence needs a 'check' and a 'reason'");
  }
  return silence;
}

review_config review_from(const toml::table& table) {
  fields keys(table);
  review_config review;
  fields roles(keys.table("paths"));
  for (const char* role : role_keys) review.paths[role] = roles.globs(role);
  roles.reject_others();
  for (const auto* one : keys.tables("contract", "review.contract")) {
    review.contracts.push_back(contract_from(*one));
  }
  for (const auto* one : keys.tables("silence", "review.silence")) {
    review.silences.push_back(silence_from(*one));
  }
  keys.reject_others();
  return review;
}

toml::table parse_toml(std::string_view text) {
  if (text.size() > most_bytes) {
    throw bad_input(formatted("{} is over the limit of {} bytes", config_name, most_bytes));
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    reject(1, "the file is UTF-16; save it as UTF-8");
  }
  const auto lines = split(text, '\n');
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (lines[line].size() > most_bytes_per_line) {
      reject(line + 1, formatted("the line is over the limit of {} bytes", most_bytes_per_line));
    }
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    reject(error.source().begin.line, std::string(error.description()));
  }
}
}  // namespace

whole_config parse_whole_config(std::string_view text) {
  const auto root = parse_toml(text);
  fields keys(root);
  config parsed{.base = keys.text("base"),
                .upstream = keys.text("upstream"),
                .accept_label = keys.text("accept_label"),
                .build = build_from(keys.table("build"))};
  auto review = review_from(keys.table("review"));
  const auto suites = keys.tables("suite", "suite");
  keys.reject_others();

  for (const auto* table : suites) {
    auto suite = suite_from(*table);
    if (std::ranges::count(parsed.suites, suite.name, &suite_config::name) > 0) {
      reject(*table, formatted("two suites are named '{}'", suite.name));
    }
    parsed.suites.push_back(std::move(suite));
  }
  return {.racing = std::move(parsed), .review = std::move(review)};
}

config parse_config(std::string_view text) {
  auto parsed = parse_whole_config(text).racing;
  if (parsed.suites.empty()) throw bad_input(formatted("{} has no [[suite]]", config_name));
  return parsed;
}

config read_config(const fs::path& source_folder) {
  return parse_config(read_file(source_folder / config_name, most_bytes));
}
}  // namespace photofinish::workspace
