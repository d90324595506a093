#include "review/gather/edits.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
std::string spelling_of(const directive& line) {
  std::string joined;
  for (const auto& word : line.words) joined.append(word.text).push_back(' ');
  return joined;
}

/// With the directives within it, such as `#pragma unroll`.
std::string spelling_of(const source& file, stretch part) {
  const auto& directives = file.lexed.directives;
  auto next = std::ranges::upper_bound(directives, part.begin, {}, &directive::tokens_before);
  std::string joined;
  for (auto at = part.begin; at < part.end; ++at) {
    for (; next != directives.end() && next->tokens_before == at; ++next)
      joined += spelling_of(*next);
    joined.append(file.tokens[at].text).push_back(' ');
  }
  return joined;
}

std::string spelling_of(const source& file) {
  auto joined = spelling_of(file, file.tokens.all());
  for (const auto& one : file.lexed.directives) joined += spelling_of(one);
  return joined;
}

bool is_device_code(const code& source, const declaration& one) {
  return one.is_function() && !one.body.empty() &&
         (has_device_marker(source, one.whole) || source.find(one.body, {"<<<"}));
}

void add_names_in_device_code(const source& file, name_set& names) {
  for (const auto& one : file.declarations) {
    if (!is_device_code(file.tokens, one)) continue;
    for (auto at = one.whole.begin; at < one.whole.end; ++at) names.insert(file.tokens[at].text);
  }
}

/// The macros that base defines otherwise.
std::vector<named_place> redefined_macros(const source& before, const source& after) {
  std::set<std::string> old_lines;
  name_set old_names;
  for (const auto& one : before.lexed.directives) {
    old_lines.insert(spelling_of(one));
    if (one.words.size() > 1 && one.words[0] == "define") old_names.insert(one.words[1].text);
  }
  std::vector<named_place> found;
  for (const auto& one : after.lexed.directives) {
    if (one.words.size() > 1 && one.words[0] == "define" && old_names.contains(one.words[1].text) &&
        !old_lines.contains(spelling_of(one))) {
      found.push_back({one.words[1].str(), place_of(one.words[1])});
    }
  }
  return found;
}

/// In the file, and in those that include it and mention one of the values.
name_set names_in_device_code(tree& files, const std::string& path,
                              const std::vector<named_place>& values) {
  std::set<std::string> sought;
  for (const auto& one : values) sought.insert(one.name);
  const auto users = is_header(path) ? files.holding(sought) : strings{path};
  files.load(users);
  name_set names;
  for (const auto& user : users) {
    const auto* text = files.text_of(user);
    if (text == nullptr || (user != path && !contains_any(*text, {file_name_of(path)}))) continue;
    if (const auto* parsed = files.source_of(user)) add_names_in_device_code(*parsed, names);
  }
  return names;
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
  for (const auto& one : after.declarations) new_spellings.insert(spelling_of(after, one.whole));
  std::map<std::string, const declaration*> old_by_name;
  for (const auto& one : before.declarations) {
    const auto spelling = spelling_of(before, one.whole);
    old_spellings.insert(spelling);
    // Of overloads, the one that is gone is the one that was edited.
    auto& namesake = old_by_name[one.full_name()];
    if (namesake == nullptr || !new_spellings.contains(spelling)) namesake = &one;
  }
  std::vector<edit> found;
  for (const auto& one : after.declarations) {
    if (one.is != declaration::sort::type &&
        !old_spellings.contains(spelling_of(after, one.whole))) {
      found.push_back({&one, old_by_name[one.full_name()]});
    }
  }
  return found;
}

std::vector<named_place> changed_device_code(change& reviewed, const changed_file& file) {
  const auto& after = reviewed.after(file);
  std::vector<named_place> found;
  auto values = redefined_macros(reviewed.before(file), after);
  for (const auto& [now, was] : edits_in(reviewed, file)) {
    const bool is_value = was != nullptr && !now->is_function() && !now->body.empty();
    if (!is_value && !is_device_code(after.tokens, *now)) continue;
    (is_value ? values : found).push_back({now->name, changed_place(file, after.tokens, *now)});
  }
  if (values.empty() || !found.empty()) return found;
  const auto used = names_in_device_code(reviewed.head, file.path, values);
  std::erase_if(values, [&](const named_place& one) { return !used.contains(one.name); });
  return values;
}

place changed_place(const changed_file& file, const code& source, const declaration& changed) {
  const int first = source[changed.whole.begin].line;
  for (int line = first; line <= source[changed.whole.end - 1].line; ++line) {
    if (file.touches(first, line)) return {file.path, line};
  }
  return {file.path, source[changed.at].line};
}
}  // namespace photofinish::review
