#include "review/code/published.hpp"

#include "review/checks/checks.hpp"
#include "support/format.hpp"

namespace photofinish::review {
namespace {
using publisher = published (*)(const source& file, const std::string& path, role of);

published flags_of(const source& file, const std::string& path, role of) {
  return is_product(of) || of == role::benchmarks ? flags_in(file.tokens, path) : published{};
}

published summaries_of(const source& file, const std::string& /*path*/, role of) {
  return is_product(of) || of == role::benchmarks ? summary_tags_in(file.tokens) : published{};
}

/// Where each string was, of those that the change takes out of a file and leaves in no other.
std::map<std::string, place> withdrawn(change& reviewed, publisher strings_of) {
  std::map<std::string, place> lost;
  std::set<std::string> sought;
  for (const auto& file : reviewed.files) {
    const auto kept = strings_of(reviewed.after(file), file.path, file.role);
    if (reviewed.head.refusals.contains(file.path)) continue;
    for (const auto& [text, line] : strings_of(reviewed.before(file), file.old_path, file.role)) {
      if (kept.contains(text)) continue;
      lost.emplace(text, file.place_of_old(line));
      sought.insert(text);
    }
  }
  const auto holders = reviewed.head.holding(sought);
  reviewed.head.load(holders);
  for (const auto& path : holders) {
    const auto* other = reviewed.head.source_of(path);
    const auto of = reviewed.role_of(path);
    // Each benchmark has results of its own, which another's summary does not make up for.
    if (other == nullptr || (of == role::benchmarks && reviewed.find(path) == nullptr)) continue;
    for (const auto& kept : strings_of(*other, path, of)) lost.erase(kept.first);
  }
  return lost;
}
}  // namespace

void check_flags_and_summaries(change& reviewed, findings& found) {
  for (const auto& [flag, at] : withdrawn(reviewed, flags_of)) {
    found.push_back(
        checks::removed_flag.at(at, formatted("The flag {} is no longer accepted.", flag)));
  }
  for (const auto& [tag, at] : withdrawn(reviewed, summaries_of)) {
    found.push_back(
        checks::removed_summary.at(at, formatted("The summary '{}' is no longer written.", tag)));
  }
}
}  // namespace photofinish::review
