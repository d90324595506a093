#pragma once

#include "audit/build_settings.hpp"
#include "support/text.hpp"

#include <string>
#include <vector>

namespace photofinish::audit {
/// Without comments. One of CMake's that spans lines is one, so a value stays with its variable.
std::multiset<std::string> commands_in(std::string_view script, bool is_cmakes);

/// What a change does to the files that say how to build.
class build_edits {
 public:
  /// `paths` are those that differ between the two source folders.
  build_edits(const fs::path& base, const fs::path& target, const std::vector<std::string>& paths);

  bool empty() const { return !m_has_any; }

  /// Whether the edits plausibly cause `one`. `all` holds every difference between the builds.
  bool explain(const difference& one, const std::vector<difference>& all) const;

 private:
  bool mention(std::string_view word) const;
  bool mention_any(word_list words) const;
  bool bring_about(const difference& one) const;
  bool set_flag(const std::string& flag) const;

  // The commands that only one side has, without their comments.
  std::string m_removed;
  std::string m_added;
  bool m_has_any = false;  // even a changed condition
};
}  // namespace photofinish::audit
