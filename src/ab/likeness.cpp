#include "ab/likeness.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

#include <cctype>
#include <cmath>
#include <set>

namespace photofinish::ab {
namespace {
/// So that "strings" meets "string", and "hashing" meets "hash".
std::string root_of(std::string word) {
  for (const std::string_view ending : {"s", "ing", "ed", "ion", "e"}) {
    if (word.size() >= ending.size() + 3 && word.ends_with(ending)) {
      word.resize(word.size() - ending.size());
    }
  }
  return word;
}

/// These say what kind of file it is, and nothing of its subject.
bool is_filler(const std::string& word) {
  static const std::set<std::string> fillers{
      "base",    "bench",    "benchmark",    "benchmarks", "by",      "common",
      "detail",  "device",   "experimental", "helper",     "helpers", "impl",
      "include", "internal", "lib",          "main",       "of",      "src",
      "type",    "types",    "util",         "utilities",  "utility", "utils"};
  return word.size() < 2 || fillers.contains(word);
}

std::set<std::string> words_in(std::string_view text) {
  std::string spaced;
  bool follows_lower_case = false;
  for (const unsigned char c : text) {
    if (follows_lower_case && std::isupper(c) != 0) spaced += ' ';
    spaced += std::isalnum(c) != 0 || c > 127 ? static_cast<char>(c) : ' ';
    follows_lower_case = std::islower(c) != 0;
  }
  std::set<std::string> words;
  for (const auto& word : split(lower_case(spaced), ' ')) {
    if (!is_filler(word)) words.insert(root_of(word));
  }
  return words;
}

/// A file's whole name as one more word, which no other word can equal.
std::set<std::string> whole_name_of(const fs::path& file) {
  const auto words = words_in(file.stem().string());
  if (words.empty()) return {};
  return {"/" + join({words.begin(), words.end()}, " ")};
}
}  // namespace

void likeness::add_suite(const std::string& name, const std::vector<std::string>& sources) {
  const auto add = [&](const std::set<std::string>& words, bool is_telling) {
    for (const auto& word : words) m_suites_with[word][m_suite_count] |= is_telling;
  };
  add(words_in(name), true);
  for (const fs::path source : sources) {
    add(words_in(source.parent_path().string()), true);
    add(words_in(source.stem().string()), false);
    add(whole_name_of(source), true);
  }
  ++m_suite_count;
}

std::vector<likeness::measure> likeness::to(const std::string& path) const {
  const fs::path file(path);
  const auto folder_words = words_in(file.parent_path().string());
  auto words = words_in(file.stem().string());
  words.insert(folder_words.begin(), folder_words.end());
  words.merge(whole_name_of(file));

  std::vector<measure> measures(m_suite_count);
  for (const auto& word : words) {
    const auto found = m_suites_with.find(word);
    if (found == m_suites_with.end() || found->second.size() == m_suite_count) continue;
    const double rarity =
        std::log(static_cast<double>(m_suite_count) / static_cast<double>(found->second.size()));
    // A folder names a file's subject better than the file does.
    const double weight = rarity * (folder_words.contains(word) ? 2 : 1);
    for (const auto& [suite, is_telling] : found->second) {
      measures[suite].score += weight * (is_telling && !word.starts_with('/') ? 2 : 1);
      measures[suite].is_telling |= is_telling;
    }
  }
  return measures;
}
}  // namespace photofinish::ab
