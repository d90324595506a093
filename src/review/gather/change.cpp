#include "review/gather/change.hpp"

#include "review/gather/diff.hpp"
#include "review/gather/roles.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
const source& or_empty(const source* found) {
  static const std::string no_path;
  static const source empty(no_path, "");
  return found == nullptr ? empty : *found;
}

/// A change cannot drop a contract that it would be held to.
void keep_contracts_of(const tree& base, workspace::review_config& config) {
  try {
    const auto text = base.linked_text_of(workspace::config_name).value_or("");
    for (auto& one : workspace::parse_whole_config(text).review.contracts) {
      if (std::ranges::count(config.contracts, one.name, &workspace::contract_config::name) == 0) {
        config.contracts.push_back(std::move(one));
      }
    }
  } catch (const bad_input&) {
    return;  // the change may be what mends it
  }
}
}  // namespace

change::change(const repo::git& reader, const std::string& from, const std::string& to)
    : git(reader), base(reader, from), head(reader, to), files(files_changed(reader, from, to)) {
  // One that git ignores is still the one that the user means.
  const auto ignored = reader.directory / workspace::config_name;
  auto text = head.linked_text_of(workspace::config_name);
  if (!text && fs::exists(ignored)) text = read_file(ignored, 1 << 20);
  config = workspace::parse_whole_config(text.value_or(""));
  if (std::ranges::count(files, workspace::config_name, &changed_file::old_path) > 0) {
    keep_contracts_of(base, config.review);
  }

  for (std::size_t key = 0; key < workspace::role_keys.size(); ++key) {
    for (const auto& path : matching(config.review.paths[workspace::role_keys.at(key)])) {
      m_configured_roles[path] = static_cast<role>(key);
    }
  }
  strings old_sources;
  strings new_sources;
  for (const auto& file : files) {
    if (!is_cpp(file.path) && !is_python(file.path)) continue;
    old_sources.push_back(file.old_path);
    new_sources.push_back(file.path);
  }
  base.load(old_sources);
  head.load(new_sources);
  for (auto& file : files) {
    m_index[file.path] = static_cast<std::size_t>(&file - files.data());
    file.role = role_of(file.path);
    if (m_configured_roles.contains(file.path)) continue;
    file.role = role_by_content(file.is_deleted() ? before(file) : after(file), file.role);
  }
}

const changed_file* change::find(const std::string& path) const {
  const auto found = m_index.find(path);
  return found == m_index.end() ? nullptr : &files[found->second];
}

std::set<std::string> change::matching(const strings& globs) const {
  auto found = head.matching(globs);
  found.merge(base.matching(globs));
  return found;
}

role change::role_of(const std::string& path) const {
  if (const auto found = m_configured_roles.find(path); found != m_configured_roles.end()) {
    return found->second;
  }
  const auto guess = role_by_path(path);
  // A project that lists its public headers has no others.
  const bool is_overruled =
      guess == role::public_header && !config.review.paths.at("public").empty();
  return is_overruled ? role::core : guess;
}

const source& change::before(const changed_file& file) {
  return or_empty(file.status == "added" ? nullptr : base.source_of(file.old_path));
}

const benchmark_sources& change::old_benchmarks() {
  return m_old_benchmarks ? *m_old_benchmarks : m_old_benchmarks.emplace(base);
}

const benchmark_sources& change::new_benchmarks() {
  return m_new_benchmarks ? *m_new_benchmarks : m_new_benchmarks.emplace(head);
}

const source& change::after(const changed_file& file) {
  return or_empty(head.source_of(file.path));
}

}  // namespace photofinish::review
