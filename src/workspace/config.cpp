#include "workspace/config.hpp"

#include "workspace/review_config.hpp"
#include "workspace/toml_fields.hpp"

#include <algorithm>
#include <cmath>

namespace photofinish::workspace {
namespace {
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
