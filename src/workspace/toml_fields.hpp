#pragma once

#include "support/format.hpp"
#include "support/text.hpp"
#include "workspace/config.hpp"

#define TOML_ENABLE_FORMATTERS 0
#define TOML_MAX_NESTED_VALUES 8
#include <toml++/toml.h>

#include <algorithm>

/// Typed values out of photofinish.toml. What is wrong is bad_input, with its line.
namespace photofinish::workspace {
inline constexpr std::size_t most_bytes = 256 << 10;
// Dotted keys nest without brackets, so this bounds depth as well.
inline constexpr std::size_t most_bytes_per_line = 4096;

[[noreturn]] inline void reject(std::size_t line, const std::string& cause) {
  throw bad_input(formatted("{}:{}: {}", config_name, line, cause));
}

[[noreturn]] inline void reject(const toml::node& at, const std::string& cause) {
  reject(at.source().begin.line, cause);
}

inline std::string string_in(const toml::node& node, std::string_view key) {
  auto text = node.value_exact<std::string>();
  if (!text) reject(node, formatted("'{}' takes text in quotes", key));
  if (text->find('\0') != std::string::npos) reject(node, formatted("'{}' holds a NUL", key));
  // A script of several lines that was saved on Windows must not hand the shell carriage returns.
  std::erase(*text, '\r');
  return *text;
}

inline const toml::table& table_in(const toml::node& node, std::string_view key) {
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

inline toml::table parse_toml(std::string_view text) {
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
}  // namespace photofinish::workspace
