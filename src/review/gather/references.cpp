#include "review/gather/references.hpp"

#include "review/code/lexer.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

#include <cctype>
#include <optional>

namespace photofinish::review {
namespace {
bool is_letter_or_digit(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

/// The word that ends the text, where `signs` count as letters.
std::string_view last_word(std::string_view text, std::string_view signs) {
  constexpr std::size_t longest = 400;
  auto first = text.size();
  while (
      first > 0 && text.size() - first < longest &&
      (is_letter_or_digit(text[first - 1]) || signs.find(text[first - 1]) != std::string::npos)) {
    --first;
  }
  return text.substr(first);
}

/// Whose issue a number is, going by what comes before it; nothing if it is no issue's.
std::optional<project_address> project_before(std::string_view before) {
  static const auto is_project = whole_name_matcher("[A-Za-z0-9][A-Za-z0-9-]*/[A-Za-z0-9._-]+");
  const auto word = std::string(last_word(before, "_-./:#&"));
  if (const auto scheme = word.find("://"); scheme != std::string::npos) {
    if (!word.ends_with("/issues/")) return std::nullopt;
    const auto project = project_address::of(word.substr(0, word.size() - 8));
    return project.name.empty() ? std::nullopt : std::optional(project);
  }
  if (lower_case(last_word(word, "-")).ends_with("gh-") &&
      last_word(std::string_view(word).substr(0, word.size() - 1), "").size() == 2) {
    return project_address{};
  }
  if (!word.ends_with('#') || word.ends_with("&#")) return std::nullopt;
  const auto owner = std::string(last_word(before.substr(0, before.size() - 1), "_-./"));
  // A branch may be named fix/#12 or fix-#12.
  if (owner.empty() || !is_letter_or_digit(owner.back())) return project_address{};
  return is_project(owner) ? std::optional(project_address{.name = owner}) : std::nullopt;
}
}  // namespace

project_address project_address::of(std::string_view address) {
  static const auto is_address =
      whole_name_matcher("([A-Za-z0-9][A-Za-z0-9.-]*/)?[A-Za-z0-9][A-Za-z0-9_-]*/[A-Za-z0-9._-]+");
  std::string rest(address);
  const auto scheme = rest.find("://");
  if (scheme != std::string::npos) rest.erase(0, scheme + 3);
  if (const auto user = rest.rfind('@'); user != std::string::npos) rest.erase(0, user + 1);
  // After a scheme, a colon starts a port; without one, the path.
  if (const auto colon = rest.find(':'); colon != std::string::npos) {
    rest.replace(colon, scheme == std::string::npos ? 1 : rest.find('/') - colon + 1, "/");
  }
  while (rest.ends_with('/')) rest.pop_back();
  if (rest.ends_with(".git")) rest.resize(rest.size() - 4);
  if (!is_address(rest)) return {};
  const auto parts = split(rest, '/');
  if (parts.size() == 2) return {.name = scheme == std::string::npos ? rest : ""};
  // A name without a dot is an alias that only ssh knows.
  return {.host = parts[0].find('.') == std::string::npos ? "" : lower_case(parts[0]),
          .name = parts[1] + "/" + parts[2]};
}

std::vector<issue_reference> references_in(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::size_t most_digits = 9;
  std::vector<issue_reference> found;
  for (auto first = text.find_first_of(digits); first != std::string_view::npos;) {
    const auto end = std::min(text.find_first_not_of(digits, first), text.size());
    const bool stands_alone = end == text.size() || !is_letter_or_digit(text[end]);
    if (stands_alone && text[first] != '0' && end - first <= most_digits &&
        ends_with_any(text.substr(0, first), {"#", "-", "/"})) {
      if (const auto project = project_before(text.substr(0, first))) {
        found.push_back({*project, std::string(text.substr(first, end - first))});
      }
    }
    first = text.find_first_of(digits, end);
  }
  return found;
}

std::string pull_request_named_by(const std::string& branch) {
  const auto name = lower_case(branch);
  if (!whole_name_matcher("(.*[^a-z0-9])?(pr|pull-request)[-/][1-9][0-9]{0,8}")(name)) return "";
  return name.substr(name.find_last_of("-/") + 1);
}
}  // namespace photofinish::review
