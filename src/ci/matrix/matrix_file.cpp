#include "ci/matrix/matrix_file.hpp"

#include "ci/limits.hpp"
#include "ci/natural_order.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::ci {
namespace {
struct tag_rules {
  strings names = built_in_tags();
  strings required{"jobs"};
  std::map<std::string, strings> defaults;
};

strings values_of(const std::string& tag, const yaml_node& given, const catalog& known) {
  strings values;
  for (const auto* item : given.items()) {
    const bool is_number = tag == "std" && !is_range_of_standards(item->text());
    if (is_number && item->scalar.find_first_not_of("0123456789") != std::string::npos) {
      item->fail(not_among("std", item->scalar, {"all", "min", "max", "minmax"}));
    }
    values.push_back(is_number ? std::to_string(item->whole_number()) : known.key_for(tag, *item));
  }
  if (tag == "environment" && join(values, " ").size() > limits::value_bytes) {
    given.fail(formatted("this environment is over the limit of {} bytes", limits::value_bytes));
  }
  return values;
}

std::map<std::string, strings> usual_defaults(const yaml_node& root, const catalog& known) {
  std::map<std::string, strings> defaults{{"cpu", {"amd64"}}, {"cudacxx", {"nvcc"}}};
  std::string newest;
  for (const auto& toolkit : known.toolkits) {
    if (in_natural_order(newest, toolkit.first)) newest = toolkit.first;
  }
  defaults["ctk"] = {newest};
  defaults["cxx"] = {known.key_for("cxx", *root["host_compilers"].members().front().key)};
  if (!known.gpus.empty()) defaults["gpu"] = {root["gpus"].members().front().key->text()};
  for (const auto& project : root["projects"].members()) {
    defaults["project"].push_back(project.key->text());
  }
  return defaults;
}

tag_rules read_tag_rules(const yaml_node& root, const catalog& known) {
  tag_rules rules{.defaults = usual_defaults(root, known)};
  root["tags"].refuse_misspellings_of({"project", "cudacxx", "cmake_options", "environment"});
  for (const auto& [key, given] : root["tags"].members()) {
    const auto& tag = key->word();
    given->allow_only({"required", "default"});
    if (tag.ends_with("cxx_family")) key->fail("this tag is derived from the compiler");
    if (std::ranges::count(rules.names, tag) == 0) rules.names.push_back(tag);
    if (rules.names.size() > limits::tags) {
      key->fail(formatted("over the limit of {} tags", limits::tags));
    }
    if (auto values = values_of(tag, (*given)["default"], known); !values.empty()) {
      rules.defaults[tag] = std::move(values);
    } else if ((*given)["required"].flag()) {
      rules.required.push_back(tag);
      rules.defaults.erase(tag);
    }
  }
  return rules;
}

matrix_entry read_entry(const yaml_node& given, const tag_rules& rules, const catalog& known) {
  matrix_entry entry{.place = given.place()};
  for (const auto& [key, value] : given.members()) {
    const auto& tag = key->text();
    if (std::ranges::count(rules.names, tag) == 0) key->fail(not_among("tag", tag, rules.names));
    entry.values[tag] = values_of(tag, *value, known);
    if (entry.values[tag].empty() && tag != "environment") {
      key->fail(formatted("'{}' has no value", tag));
    }
  }
  if (entry.values.empty()) given.fail("this entry has no tags");
  return entry;
}

std::vector<matrix_entry> read_workflow(const yaml_node& given, const tag_rules& rules,
                                        const catalog& known, std::size_t& values_so_far) {
  std::vector<matrix_entry> entries;
  for (const auto* item : given.items()) {
    auto& values = entries.emplace_back(read_entry(*item, rules, known)).values;
    values.insert(rules.defaults.begin(), rules.defaults.end());
    for (const auto& tag : values) values_so_far += tag.second.size();
    if (values_so_far > limits::yaml_values) {
      item->fail(formatted("with their defaults, the entries are over the limit of {} values",
                           limits::yaml_values));
    }
    for (const auto& tag : rules.required) {
      if (!values.contains(tag)) item->fail(formatted("this entry needs the tag '{}'", tag));
    }
  }
  return entries;
}

std::vector<matrix_entry> read_exclusions(const yaml_node& given, const tag_rules& rules,
                                          const catalog& known) {
  std::vector<matrix_entry> entries;
  for (const auto* item : given.items()) {
    if (entries.size() == limits::exclusions) {
      item->fail(formatted("over the limit of {} exclusions", limits::exclusions));
    }
    entries.push_back(read_entry(*item, rules, known));
    for (const auto* standard : (*item)["std"].items()) standard->whole_number();
  }
  return entries;
}
}  // namespace

const strings& built_in_tags() {
  static const strings names{"jobs", "project",     "ctk",        "cxx",        "cudacxx",
                             "cpu",  "gpu",         "std",        "sm",         "cmake_options",
                             "args", "environment", "py_version", "py_ctk_mode"};
  return names;
}

bool is_range_of_standards(const std::string& value) {
  return value == "all" || value == "min" || value == "max" || value == "minmax";
}

matrix_file read_matrix_file(const std::string& path) {
  const yaml_file file(path);
  const auto& root = file.root();
  // Other tools keep their own sections in this file.
  root.refuse_misspellings_of({"workflows", "all_stds", "ctk_versions", "host_compilers",
                               "device_compilers", "gpus", "jobs", "projects", "tags",
                               "runner_labels"});
  for (const auto& section : root.members()) {
    if (section.key->scalar == "exclude" || section.key->scalar == "override") {
      section.key->fail(formatted("'{}' belongs under 'workflows'", section.key->scalar));
    }
  }
  const auto& workflows = root.required("workflows");
  workflows.refuse_misspellings_of({"exclude", "override"});

  matrix_file matrix{.known = read_catalog(root)};
  const auto rules = read_tag_rules(root, matrix.known);
  std::size_t values = 0;
  for (const auto& [key, given] : workflows.members()) {
    if (key->word() == "exclude") {
      matrix.excluded = read_exclusions(*given, rules, matrix.known);
    } else {
      (key->scalar == "override" ? matrix.override_entries : matrix.workflows[key->scalar]) =
          read_workflow(*given, rules, matrix.known, values);
    }
  }
  return matrix;
}
}  // namespace photofinish::ci
