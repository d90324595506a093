#include "ci/matrix/catalog.hpp"

#include "ci/limits.hpp"
#include "ci/natural_order.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cctype>

namespace photofinish::ci {
namespace {
standards standards_in(const yaml_node& list, catalog& known) {
  standards found;
  for (const auto* item : list.items()) found.insert(item->whole_number());
  if (found.empty() && !list.is_null()) list.fail("this list of standards is empty");
  known.stds_named.insert(found.begin(), found.end());
  return found;
}

std::string with_capitals(std::string text, std::size_t count) {
  for (std::size_t at = 0; at < std::min(count, text.size()); ++at) {
    text[at] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[at])));
  }
  return text;
}

void add_spelling(catalog& known, const std::string& tag, const std::string& spelling,
                  const std::string& key, const yaml_node& source) {
  const auto& meaning = known.spellings[tag].emplace(spelling, key).first->second;
  if (meaning != key) source.fail(formatted("'{}' already stands for '{}'", spelling, meaning));
}

/// Gives the key of a table's entry, after checking the entry's own keys.
const std::string& declare(catalog& known, const std::string& tag, const yaml_node::member& entry,
                           const strings& keys) {
  entry.value->allow_only(keys);
  add_spelling(known, tag, entry.key->word(), entry.key->word(), *entry.key);
  return entry.key->word();
}

void read_toolkits(const yaml_node& table, catalog& known) {
  for (const auto& entry : table.members()) {
    const auto& version = declare(known, "ctk", entry, {"stds", "alias"});
    known.toolkits[version] = standards_in((*entry.value)["stds"], known);
    for (const auto* alias : (*entry.value)["alias"].items()) {
      add_spelling(known, "ctk", alias->text(), version, *alias);
    }
  }
}

void read_host_compiler(const std::string& family, const yaml_node& given, catalog& known) {
  given.allow_only({"name", "exe", "container_tag", "versions"});
  std::string newest;
  for (const auto& [version, details] : given.required("versions").members()) {
    details->allow_only({"stds", "alias"});
    const auto key = family + version->word();
    known.host_compilers[key] = {.family = family,
                                 .name = given["name"].text_or(family),
                                 .version = version->word(),
                                 .exe = given["exe"].text_or(family),
                                 .container_tag = given["container_tag"].text_or(family),
                                 .stds = standards_in((*details)["stds"], known)};
    auto names = (*details)["alias"].items();
    names.push_back(version);
    for (const auto* name : names) {
      add_spelling(known, "cxx", family + name->text(), key, *name);
      add_spelling(known, "cxx", family + "-" + name->text(), key, *name);
    }
    if (in_natural_order(newest, key)) newest = key;
  }
  if (newest.empty()) given.fail(formatted("'{}' has no versions", family));
  add_spelling(known, "cxx", family, newest, given);
}

void read_device_compilers(const yaml_node& table, catalog& known) {
  known.device_compilers["nvcc"] = {.name = "nvcc", .exe = "nvcc"};
  known.spellings["cudacxx"]["nvcc"] = "nvcc";
  for (const auto& entry : table.members()) {
    const auto& key = declare(known, "cudacxx", entry, {"name", "exe"});
    const auto& given = *entry.value;
    known.device_compilers[key] = {given["name"].text_or(key), given["exe"].text_or(key)};
  }
}

void read_gpus(const yaml_node& table, catalog& known) {
  known.spellings.try_emplace("gpu");
  for (const auto& entry : table.members()) {
    const auto& key = declare(known, "gpu", entry, {"name", "sm", "runner", "testing"});
    const auto& given = *entry.value;
    known.gpus[key] = {
        .name = given["name"].text_or(with_capitals(key, key.size())),
        .sm = given["sm"].text_or(""),
        .pool = given["runner"].text_or(key) + (given["testing"].flag() ? "-testing" : "")};
  }
}

job_type read_job_type(const std::string& key, const yaml_node& given, const catalog& known) {
  const auto& invoke = given["invoke"];
  invoke.allow_only({"prefix", "args"});
  job_type type{.name = given["name"].text_or(with_capitals(key, 1)),
                .uses_gpu = given["gpu"].flag(),
                .cuda_ext = given["cuda_ext"].flag(),
                .prefix = invoke["prefix"].text_or(key),
                .arguments = invoke["args"].text_or("")};
  const auto needs = given["needs"].items();
  if (needs.size() > 1) needs[1]->fail("a job can need only one other");
  if (!needs.empty()) type.needs = known.key_for("jobs", *needs[0]);
  if (const auto& ctk = given["force_producer_ctk"]; !ctk.is_null()) {
    type.producer_ctk = known.key_for("ctk", ctk);
  }
  return type;
}

void read_job_types(const yaml_node& table, catalog& known) {
  for (const auto& entry : table.members()) {
    declare(known, "jobs", entry,
            {"name", "gpu", "needs", "invoke", "cuda_ext", "force_producer_ctk"});
  }
  for (const auto& [key, given] : table.members()) {
    known.job_types[key->scalar] = read_job_type(key->scalar, *given, known);
  }
  for (const auto& entry : table.members()) {
    strings chain;
    for (auto link = entry.key->scalar; !link.empty(); link = known.job_types.at(link).needs) {
      const bool is_circle = std::ranges::count(chain, link) > 0;
      chain.push_back(link);
      if (is_circle) entry.key->fail("these jobs need each other: " + join(chain, ", "));
      if (chain.size() > limits::stages) {
        entry.key->fail(formatted("its needs are over the limit of {} stages", limits::stages));
      }
    }
  }
}

void read_projects(const yaml_node& table, catalog& known) {
  for (const auto& entry : table.members()) {
    const auto& key = declare(known, "project", entry, {"name", "stds", "job_map"});
    const auto& given = *entry.value;
    auto& project = known.projects[key];
    project = {.name = given["name"].text_or(key), .stds = standards_in(given["stds"], known)};
    for (const auto& [general, specific] : given["job_map"].members()) {
      auto& types = project.job_map[known.key_for("jobs", *general)];
      for (const auto* type : specific->items()) types.push_back(known.key_for("jobs", *type));
    }
  }
}

const yaml_node& required_table(const yaml_node& root, const char* name) {
  const auto& table = root.required(name);
  if (table.members().empty()) table.fail(formatted("'{}' is empty", name));
  return table;
}
}  // namespace

std::string catalog::key_for(const std::string& tag, const yaml_node& value) const {
  const auto table = spellings.find(tag);
  if (table == spellings.end()) return value.text();
  const auto found = table->second.find(value.text());
  if (found != table->second.end()) return found->second;
  strings names;
  for (const auto& spelling : table->second) names.push_back(spelling.first);
  value.fail(not_among(tag == "jobs" ? "job" : tag, value.scalar, names));
}

catalog read_catalog(const yaml_node& root) {
  catalog known;
  known.all_stds = standards_in(root["all_stds"], known);
  read_toolkits(required_table(root, "ctk_versions"), known);
  for (const auto& [family, given] : required_table(root, "host_compilers").members()) {
    read_host_compiler(family->word(), *given, known);
  }
  read_device_compilers(root["device_compilers"], known);
  read_gpus(root["gpus"], known);
  read_job_types(required_table(root, "jobs"), known);
  read_projects(required_table(root, "projects"), known);
  for (const auto& [usual, own] : root["runner_labels"].members()) {
    known.runner_labels[usual->text()] = own->text();
  }
  return known;
}
}  // namespace photofinish::ci
