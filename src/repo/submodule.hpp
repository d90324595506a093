#pragma once

#include "repo/checkout.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace photofinish::repo {
/// A submodule as one commit of its parent pins it. Its objects are borrowed from the user's copy;
/// those that the user lacks are kept in a store of ours, which both sides share.
class submodule {
 public:
  submodule(const checkout& parent, const std::string& parent_commit, const std::string& path);

  /// The user's copy, if they have checked it out.
  const std::optional<repository>& in_working_tree() const { return m_users; }

  /// Without fetching.
  bool has(const std::string& commit) const;

  /// For reading commits and taking snapshots; it has no files. Like `checkout_at`, it must not
  /// outlive this object.
  checkout history() const { return checkout_at(m_store.root() / "history"); }
  checkout checkout_at(const fs::path& folder) const;

  /// Where it may be fetched from, given the same of its parent.
  std::vector<std::string> urls(const std::vector<std::string>& parent_urls) const;

  /// Whether `git submodule update` is told to pass it over.
  bool is_optional() const;

  /// Returns why it could not, or nothing.
  std::optional<std::string> fetch(const std::string& commit,
                                   const std::vector<std::string>& from) const;

 private:
  /// The user's own setting, then the one in .gitmodules.
  std::vector<std::string> settings(const std::string& key) const;

  const checkout* m_parent;
  std::string m_gitmodules;  // as git names the blob
  std::string m_name;
  std::optional<repository> m_users;
  repository m_store;
};

/// Checks out the submodules of `commit` in `parent`, recursively, and reports each one's changes
/// as soon as they are made. Returns a sentence for each that is unavailable, and so left empty.
std::vector<std::string> place_submodules(const checkout& parent, const std::string& commit,
                                          const std::function<void(const file_changes&)>& changed);
}  // namespace photofinish::repo
