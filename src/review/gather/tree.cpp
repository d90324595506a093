#include "review/gather/tree.hpp"

#include "review/code/preprocessor.hpp"
#include "review/gather/feed.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
constexpr std::size_t most_source_bytes = 2 << 20;

/// Takes "NAME blob SIZE\nCONTENT\n" off the front of what `cat-file --batch` wrote.
std::optional<std::string> next_blob(std::string_view& replies) {
  const auto heading = split(replies.substr(0, replies.find('\n')), ' ');
  replies.remove_prefix(std::min(replies.find('\n'), replies.size() - 1) + 1);
  if (heading.size() != 3 || heading[1] != "blob") return std::nullopt;
  std::string content(replies.substr(0, std::stoul(heading[2])));
  replies.remove_prefix(std::min(content.size() + 1, replies.size()));
  return content;
}
}  // namespace

bool is_header(std::string_view path) {
  // Like the standard library's, the headers of libcu++ have no ending.
  return ends_with_any(path, {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc", ".ipp"}) ||
         (path.find("include/") != std::string_view::npos &&
          file_name_of(path).find('.') == std::string::npos);
}

bool is_cpp(std::string_view path) {
  return is_header(path) || ends_with_any(path, {".c", ".cc", ".cpp", ".cxx", ".cu"});
}

bool is_python(std::string_view path) {
  return ends_with_any(path, {".py", ".pyi", ".pyx", ".pxd"});
}

std::string file_name_of(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

std::string folder_of(std::string_view path) {
  return std::string(path.substr(0, path.rfind('/') + 1));
}

source::source(const std::string& path, std::string_view text)
    : lexed(live_part_of(lex(text, path, is_python(path) ? language::python : language::cpp))),
      tokens(lexed.tokens) {
  if (!is_python(path)) declarations = declarations_in(tokens);
}

tree::tree(repo::git reader, std::string commit)
    : m_git(std::move(reader)), m_commit(std::move(commit)) {
  for (const auto& entry : split(m_git.run({"ls-tree", "-r", "-z", m_commit}), '\0')) {
    const auto tab = entry.find('\t');
    const auto& path = m_paths.emplace_back(entry.substr(tab + 1));
    const auto blob = entry.rfind(' ', tab) + 1;
    m_files[path].blob = entry.starts_with("100") ? entry.substr(blob, tab - blob) : "";
    if (is_cpp(path)) m_by_name.emplace(file_name_of(path), path);
  }
}

std::string tree::cat_files(const std::string& names, const std::vector<std::string>& flags) const {
  command program{{"git", "cat-file", "--batch"}, m_git.directory, m_git.environment};
  program.arguments.insert(program.arguments.end(), flags.begin(), flags.end());
  auto done = feed(program, names, never, SIZE_MAX);
  if (done.status && done.status->succeeded()) return std::move(done.output);
  throw cannot_finish("git cannot read the files of " + m_commit);
}

void tree::load(const std::vector<std::string>& paths) {
  std::vector<file*> wanted;
  std::string names;
  for (const auto& path : paths) {
    const auto found = m_files.find(path);
    if (found == m_files.end() || found->second.blob.empty() || found->second.text) continue;
    wanted.push_back(&found->second);
    names += found->second.blob + "\n";
  }
  if (wanted.empty()) return;
  const auto replies = cat_files(names, {});
  std::string_view rest = replies;
  for (auto* one : wanted) one->text = next_blob(rest);
}

const std::string* tree::text_of(const std::string& path) {
  if (!has(path)) return nullptr;
  load({path});
  const auto& text = m_files.at(path).text;
  return text ? &*text : nullptr;
}

std::optional<std::string> tree::linked_text_of(const std::string& path) const {
  if (!has(path)) return std::nullopt;
  const auto reply = cat_files(formatted("{}:{}\n", m_commit, path), {"--follow-symlinks"});
  std::string_view rest = reply;
  return next_blob(rest);
}

const source* tree::source_of(const std::string& path) {
  const auto found = m_files.find(path);
  if (found == m_files.end() || refusals.contains(path)) return nullptr;
  auto& [lasting_path, entry] = *found;
  const auto* text = !entry.parsed && (is_cpp(path) || is_python(path)) ? text_of(path) : nullptr;
  if (text == nullptr) return entry.parsed.get();
  try {
    if (text->size() > most_source_bytes) {
      throw bad_input(formatted("it is over the limit of {} bytes", most_source_bytes));
    }
    if (text->find('\0') != std::string::npos) throw bad_input("it is UTF-16, or not text");
    entry.parsed = std::make_unique<source>(lasting_path, *text);
  } catch (const bad_input& error) {
    refusals[path] = error.what();
  }
  return entry.parsed.get();
}

std::set<std::string> tree::matching(const std::vector<std::string>& globs) const {
  if (globs.empty()) return {};
  // Of git's listings of a commit, only a diff takes globs.
  const auto nothing = m_git.run({"hash-object", "-t", "tree", "/dev/null"});
  std::vector<std::string> arguments{"diff-tree", "-r",     "--name-only", "-z",
                                     nothing,     m_commit, "--"};
  for (const auto& glob : globs) arguments.push_back(":(glob)" + glob);
  const auto found = split(m_git.run(arguments), '\0');
  return {found.begin(), found.end()};
}

std::vector<std::string> tree::holding(const std::set<std::string>& texts) const {
  if (texts.empty()) return {};
  std::vector<std::string> arguments{"grep", "-l", "-z", "-F", "--no-color"};
  for (const auto& text : texts) arguments.insert(arguments.end(), {"-e", text});
  arguments.insert(arguments.end(), {m_commit, "--", "*.c*", "*.h*", "*.inl", "*.py*"});
  auto found = split(m_git.attempt(arguments).value_or(""), '\0');
  for (auto& path : found) path.erase(0, m_commit.size() + 1);
  std::erase_if(found, [](const auto& path) { return !is_cpp(path) && !is_python(path); });
  return found;
}

std::string tree::included_by(const std::string& includer, const std::string& name) const {
  const auto [first, last] = m_by_name.equal_range(file_name_of(name));
  if (first == last) return "";
  if (std::string beside = fs::path(folder_of(includer) + name).lexically_normal(); has(beside)) {
    return beside;
  }
  std::string nearest;
  std::ptrdiff_t longest_shared = -1;
  for (auto one = first; one != last; ++one) {
    const auto& path = one->second;
    const auto shared = std::ranges::mismatch(path, includer).in1 - path.begin();
    if (path == includer || !("/" + path).ends_with("/" + name) || shared <= longest_shared)
      continue;
    nearest = path;
    longest_shared = shared;
  }
  return nearest;
}
}  // namespace photofinish::review
