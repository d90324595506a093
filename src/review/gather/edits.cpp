#include "review/gather/edits.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
std::string spelling_of(const code& source, stretch part) {
  std::string joined;
  for (auto at = part.begin; at < part.end; ++at) joined.append(source[at].text).push_back(' ');
  return joined;
}

std::string spelling_of(const source& file) {
  auto joined = spelling_of(file.tokens, file.tokens.all());
  for (const auto& one : file.lexed.directives) {
    for (const auto& word : one.words) joined.append(word.text).push_back(' ');
  }
  return joined;
}

bool is_device_code(const code& source, const declaration& one) {
  return one.is_function() && !one.body.empty() &&
         (has_device_marker(source, one.whole) || source.find(one.body, {"<<<"}));
}
}  // namespace

bool changes_code(change& reviewed, const changed_file& file) {
  if (!is_cpp(file.path) || reviewed.head.refusals.contains(file.path)) {
    return !file.hunks.empty() || file.is_binary;
  }
  return spelling_of(reviewed.before(file)) != spelling_of(reviewed.after(file));
}

std::vector<edit> edits_in(change& reviewed, const changed_file& file) {
  const auto& before = reviewed.before(file);
  const auto& after = reviewed.after(file);
  std::set<std::string> old_spellings;
  std::set<std::string> new_spellings;
  for (const auto& one : after.declarations)
    new_spellings.insert(spelling_of(after.tokens, one.whole));
  std::map<std::string, const declaration*> old_by_name;
  for (const auto& one : before.declarations) {
    const auto spelling = spelling_of(before.tokens, one.whole);
    old_spellings.insert(spelling);
    // Of overloads, the one that is gone is the one that was edited.
    auto& namesake = old_by_name[one.full_name()];
    if (namesake == nullptr || !new_spellings.contains(spelling)) namesake = &one;
  }
  std::vector<edit> found;
  for (const auto& one : after.declarations) {
    if (one.is != declaration::sort::type &&
        !old_spellings.contains(spelling_of(after.tokens, one.whole))) {
      found.push_back({&one, old_by_name[one.full_name()]});
    }
  }
  return found;
}

std::vector<const declaration*> changed_device_code(change& reviewed, const changed_file& file) {
  const auto& after = reviewed.after(file);
  name_set used;
  for (const auto& one : after.declarations) {
    if (!is_device_code(after.tokens, one)) continue;
    for (auto at = one.whole.begin; at < one.whole.end; ++at) used.insert(after.tokens[at].text);
  }
  std::vector<const declaration*> found;
  if (used.empty()) return found;
  for (const auto& [now, was] : edits_in(reviewed, file)) {
    if (is_device_code(after.tokens, *now) ||
        (!now->is_function() && !now->body.empty() && used.contains(now->name))) {
      found.push_back(now);
    }
  }
  return found;
}

place changed_place(const changed_file& file, const code& source, const declaration& changed) {
  const int first = source[changed.whole.begin].line;
  for (int line = first; line <= source[changed.whole.end - 1].line; ++line) {
    if (file.touches(first, line)) return {file.path, line};
  }
  return {file.path, source[changed.at].line};
}
}  // namespace photofinish::review
