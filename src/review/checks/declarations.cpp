#include "review/checks/checks.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
/// Something that a public file offers its users.
struct offer {
  std::string name;
  int line = 0;
  bool is_function = false;
  strings parameters;  // their types
  std::size_t required = 0;

  /// Whether every call of `old` still has a match.
  bool serves(const offer& old) const {
    return !is_function || !old.is_function ||
           (required <= old.required && old.parameters.size() <= parameters.size() &&
            std::equal(old.parameters.begin(), old.parameters.end(), parameters.begin()));
  }
};

/// Spelt alike wherever `const` stands and however far names are qualified.
std::string type_of_parameter(const code& m, stretch parameter) {
  const auto name = parameter_name(m, parameter);
  const auto end = m.find_outside_brackets(parameter, {"="}).value_or(parameter.end);
  std::string type;
  for (auto at = parameter.begin; at < end; ++at) {
    if (m[at] == "[" && m[at + 1] == "[") at = m.partner(at);
    if (at == name || m[at].is_any({"const", "::", "__restrict__", "]"}) || m[at + 1] == "::")
      continue;
    type += (m[at].is_name() && !type.empty() && m[at - 1].is_name() ? " " : "") + m[at].str();
  }
  return type.empty() || type[0] != ' ' ? type : type.substr(1);
}

void add_macros(const source& file, std::vector<offer>& offers) {
  const auto& directives = file.lexed.directives;
  for (std::size_t index = 0; index < directives.size(); ++index) {
    const auto& words = directives[index].words;
    if (words.size() < 2 || contains_any(words[1].text, {"DETAIL", "IMPL"})) continue;
    const bool is_guard = index == 1 && words.size() == 2 && directives[0].words[0] == "ifndef";
    if (words[0] == "define" && !is_guard) offers.push_back({words[1].str(), words[1].line});
    if (words[0] == "undef")
      std::erase_if(offers, [&](const offer& one) { return words[1] == one.name; });
  }
}

/// What `def` and `class` name at a module's own level.
std::vector<offer> python_offers(const source& file, const std::string& text) {
  std::vector<offer> offers;
  const auto& m = file.tokens;
  for (position at = 0; at < m.all().end; ++at) {
    const auto* first = m[at].text.data();
    if (m[at].is_any({"def", "class"}) && (at == 0 || (first > text.data() && first[-1] == '\n'))) {
      offers.push_back({m[at + 1].str(), m[at].line});
    }
  }
  return offers;
}

std::vector<offer> cpp_offers(const source& file) {
  std::vector<offer> offers;
  add_macros(file, offers);
  const auto& m = file.tokens;
  for (const auto& one : file.declarations) {
    if (!one.is_visible || one.name.starts_with('~') ||
        m.find({one.at, one.whole.end}, {"delete"}) == one.whole.end - 2) {
      continue;
    }
    offer made{one.full_name(), m[one.at].line, one.is_function()};
    for (const auto parameter : m.parts(one.parameters)) {
      made.parameters.push_back(type_of_parameter(m, parameter));
      if (!m.find_outside_brackets(parameter, {"=", "..."})) made.required = made.parameters.size();
    }
    offers.push_back(std::move(made));
  }
  return offers;
}

bool is_reserved(const std::string& name) {
  return name.starts_with('_') || contains_any(name, {"::_", "detail::"});
}

using offers_by_name = std::multimap<std::string, offer>;

void add_offers(tree& side, const std::string& path, offers_by_name& into) {
  const auto* file = side.source_of(path);
  for (auto& one : file == nullptr ? std::vector<offer>{} : cpp_offers(*file)) {
    into.emplace(one.name, std::move(one));
  }
}

bool is_served(const offers_by_name& offers, const offer& old) {
  const auto [first, last] = offers.equal_range(old.name);
  return std::any_of(first, last, [&](const auto& entry) { return entry.second.serves(old); });
}

void check_header(change& reviewed, const changed_file& file, offers_by_name& offered,
                  findings& found) {
  auto lost = cpp_offers(reviewed.before(file));
  std::erase_if(lost,
                [&](const offer& old) { return is_reserved(old.name) || is_served(offered, old); });
  if (lost.empty()) return;
  // It may have been declared twice, or now come from a header that this one includes.
  for (const auto& name : reviewed.after(file).lexed.includes()) {
    add_offers(reviewed.head, reviewed.head.included_by(file.path, name), offered);
  }
  std::set<std::string> gone;
  for (const auto& old : lost) {
    const auto scope = old.name.substr(0, old.name.rfind("::"));
    if (is_served(offered, old)) continue;
    const auto at = file.place_of_old(old.line);
    if (offered.contains(old.name)) {
      found.push_back(checks::changed_signature.at(
          at,
          formatted("{} no longer takes ({}) as it did.", old.name, join(old.parameters, ", "))));
      continue;
    }
    if (!gone.contains(scope) && !gone.contains(old.name)) {
      found.push_back(checks::removed_declaration.at(at, old.name + " is no longer declared."));
    }
    gone.insert(old.name);
  }
}

void check_module(change& reviewed, const changed_file& file, findings& found) {
  const auto* text = reviewed.base.text_of(file.old_path);
  if (text == nullptr || !reviewed.base.has(folder_of(file.old_path) + "__init__.py") ||
      (contains_any("/" + file.old_path, {"/_"}) && !file.old_path.ends_with("__init__.py"))) {
    return;
  }
  const auto& now = reviewed.after(file).tokens;
  for (const auto& old : python_offers(reviewed.before(file), *text)) {
    // An import or an assignment keeps the name too.
    if (is_reserved(old.name) || now.find(now.all(), {old.name})) continue;
    found.push_back(checks::removed_declaration.at(file.place_of_old(old.line),
                                                   old.name + " is no longer in this module."));
  }
}
}  // namespace

void check_declarations(change& reviewed, findings& found) {
  offers_by_name offered;
  for (const auto& file : reviewed.files) {
    if (is_header(file.path)) add_offers(reviewed.head, file.path, offered);
  }
  for (const auto& file : reviewed.files) {
    if (file.status == "added" || reviewed.head.refusals.contains(file.path)) continue;
    const bool is_moved = file.old_path != file.path;
    const auto was = is_moved ? reviewed.role_of(file.old_path) : file.role;
    if (is_python(file.path) && is_product(was)) check_module(reviewed, file, found);
    if (was != role::public_header || !is_cpp(file.old_path)) continue;
    if (file.is_deleted() || is_moved) {
      found.push_back(checks::removed_declaration.at(
          {file.path, 1, file.is_deleted()},
          formatted("The public header {} is {}.", file.old_path, file.status)));
    }
    if (!file.is_deleted()) check_header(reviewed, file, offered, found);
  }
}
}  // namespace photofinish::review
