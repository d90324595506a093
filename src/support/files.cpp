#include "support/files.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>

namespace photofinish {
namespace {
descriptor create(const fs::path& path, int flags) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666));
  if (file.get() < 0) throw_errno("cannot write " + path.string());
  return file;
}
}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  const auto unreadable = [&] {
    return bad_input(formatted("cannot read {}: {}", path.string(), std::strerror(errno)));
  };
  const descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) throw unreadable();
  std::string content;
  std::array<char, 65536> chunk{};
  while (const auto count = ::read(file.get(), chunk.data(), chunk.size())) {
    if (count < 0) throw unreadable();
    content.append(chunk.data(), static_cast<std::size_t>(count));
    if (content.size() > max_bytes) {
      throw bad_input(formatted("{} is over the limit of {} bytes", path.string(), max_bytes));
    }
  }
  return content;
}

void write_all(int file, std::string_view content, const std::string& name) {
  while (!content.empty()) {
    const auto count = ::write(file, content.data(), content.size());
    if (count < 0) throw_errno("cannot write " + name);
    content.remove_prefix(static_cast<std::size_t>(count));
  }
}

void write_file(const fs::path& path, std::string_view content) {
  // Renaming would replace a link, a pipe or /dev/null instead of writing to it, and it needs a
  // folder that we may write to.
  const auto old = fs::symlink_status(path);
  if (fs::exists(old) && (!fs::is_regular_file(old) ||
                          ::access(fs::absolute(path).parent_path().c_str(), W_OK) != 0)) {
    write_all(create(path, O_TRUNC).get(), content, path.string());
    return;
  }
  const fs::path draft = formatted("{}.{}.part", path.string(), ::getpid());
  try {
    write_all(create(draft, O_TRUNC).get(), content, path.string());
    if (fs::exists(old)) fs::permissions(draft, old.permissions());
    fs::rename(draft, path);
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
}

void check_writable(const fs::path& path) {
  const auto unwritable = [&](int error) {
    return bad_input(formatted("cannot write {}: {}", path.string(), std::strerror(error)));
  };
  std::error_code absent;
  if (!path.has_filename() || fs::is_directory(path, absent)) throw unwritable(EISDIR);
  if (::access(path.c_str(), W_OK) == 0) return;

  auto folder = fs::absolute(path).parent_path();
  while (!fs::exists(folder, absent)) folder = folder.parent_path();
  // Only trying shows it, since permissions let root write anywhere.
  std::string trial = folder / "photofinish-XXXXXX";
  if (::mkdtemp(trial.data()) == nullptr) throw unwritable(errno);
  ::rmdir(trial.c_str());
}

descriptor open_for_appending(const fs::path& path) { return create(path, O_APPEND); }

descriptor file_in_memory(std::string_view content) {
  descriptor file(::memfd_create("photofinish", MFD_CLOEXEC));
  if (file.get() < 0) throw_errno("cannot create a file in memory");
  write_all(file.get(), content, "a file in memory");
  ::lseek(file.get(), 0, SEEK_SET);
  return file;
}

std::string log_tail(const fs::path& path, std::size_t lines) {
  const descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string end(4096, '\0');
  const off_t start = std::max<off_t>(0, ::lseek(file.get(), 0, SEEK_END) - std::ssize(end));
  end.resize(std::max<ssize_t>(0, ::pread(file.get(), end.data(), end.size(), start)));

  const auto all = split(trimmed(end), '\n');
  std::string tail;
  for (auto line = all.size() - std::min(lines, all.size()); line < all.size(); ++line) {
    tail += "\n    " + printable(all[line]);
  }
  return tail;
}

std::string file_name_for(std::string_view text) {
  std::string name(text.substr(0, 100));
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '_'; }, '_');
  return name;
}

temporary_folder::temporary_folder(const fs::path& parent) {
  std::string name = parent / "photofinish-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw_errno("cannot write in " + parent.string());
  m_path = name;
}

temporary_folder::~temporary_folder() {
  std::error_code left_behind;
  fs::remove_all(m_path, left_behind);
}
}  // namespace photofinish
