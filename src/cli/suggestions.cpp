#include "cli/suggestions.hpp"

#include "cli/help.hpp"
#include "repo/git.hpp"

namespace photofinish::cli {
namespace {
std::vector<std::string> git_refs() {
  try {
    return split(repo::git{.directory = "."}.run({"for-each-ref", "--format=%(refname:lstrip=2)",
                                                  "refs/heads", "refs/tags", "refs/remotes"}),
                 '\n');
  } catch (const std::exception&) {
    return {};  // no repository, or no git
  }
}

std::string matching_words(const std::vector<definition>& offers, const std::string& typed) {
  std::string answer = "words\n";
  for (const auto& [word, description] : offers) {
    if (word.starts_with(typed)) answer += word + "\t" + description + "\n";
  }
  return answer;
}

/// `prefix` is the "--flag=" that `typed` begins with, if any.
std::string matching_values(const flag& of, const std::string& typed,
                            const std::string& prefix = "") {
  if (of.takes == value_kind::file) return "files\n";
  if (of.takes == value_kind::folder) return "folders\n";
  std::vector<definition> offers;
  for (const auto& value : of.takes == value_kind::git_ref ? git_refs() : of.choices) {
    offers.push_back({prefix + value, ""});
  }
  return matching_words(offers, typed);
}

/// Follows a command line that is unfinished, and so would not parse.
class partial_line {
 public:
  explicit partial_line(const subcommand& root) { enter(root, root.name); }

  void read(const std::string& word) {
    if (is_value(word)) {
      if (m_values_left > 0) --m_values_left;
      if (m_values_left == flag::one_or_none) m_values_left = 0;
    } else if (word == "--") {
      m_flags_ended = true;
      m_values_left = 0;
    } else if (is_flag(word)) {
      const auto equals = word.find('=');
      m_latest = named(word.substr(0, equals));
      m_values_left = m_latest == nullptr ? 0 : m_latest->value_count;
      if (equals != std::string::npos && m_values_left != 0) read("value");
    } else if (const auto child = std::ranges::find(m_command->children, word, &subcommand::name);
               child != m_command->children.end()) {
      enter(*child, m_path + " " + word);
    } else {
      ++m_arguments_read;
    }
  }

  std::string suggestions_for(const std::string& typed) const {
    if (is_value(typed)) return matching_values(*m_latest, typed);
    if (is_flag(typed)) return flags_for(typed);
    if (const auto* const argument = next_argument()) return matching_values(*argument, typed);
    if (m_command->children.empty()) return flags_for(typed);
    return matching_words(
        m_arguments_read == 0 ? summaries_of_children(*m_command) : std::vector<definition>{},
        typed);
  }

 private:
  void enter(const subcommand& command, const std::string& path) {
    m_command = &command;
    m_path = path;
    m_flags = documented_flags(command, path);
  }

  bool is_flag(const std::string& word) const { return !m_flags_ended && word.starts_with('-'); }

  bool is_value(const std::string& word) const {
    return m_values_left > 0 || (m_values_left < 0 && !is_flag(word));
  }

  const flag* named(const std::string& name) const {
    for (const auto& one : m_flags) {
      if (std::ranges::count(split(one.names, ','), name) > 0) return &one;
    }
    return nullptr;
  }

  const flag* next_argument() const {
    auto to_pass = m_arguments_read;
    for (const auto& one : m_flags) {
      if (one.is_positional() && (one.value_count == flag::any_number || to_pass-- == 0))
        return &one;
    }
    return nullptr;
  }

  std::string flags_for(const std::string& typed) const {
    const auto equals = typed.find('=');
    if (const auto* const one = named(typed.substr(0, equals));
        one != nullptr && equals != std::string::npos) {
      return matching_values(*one, typed, typed.substr(0, equals + 1));
    }
    std::vector<definition> offers;
    for (const auto& one : m_flags) {
      if (one.is_positional()) continue;
      for (const auto& name : split(one.names, ',')) offers.push_back({name, one.help});
    }
    return matching_words(offers, typed);
  }

  const subcommand* m_command = nullptr;
  std::string m_path;
  flag_list m_flags;
  const flag* m_latest = nullptr;
  int m_values_left = 0;  // of the latest flag, as in flag::value_count
  std::size_t m_arguments_read = 0;
  bool m_flags_ended = false;
};
}  // namespace

std::string suggestions(const subcommand& root, values words) {
  partial_line line(root);
  for (std::size_t at = 0; at + 1 < words.size(); ++at) line.read(words[at]);
  return line.suggestions_for(words.empty() ? "" : words.back());
}
}  // namespace photofinish::cli
