#include "audit/libraries.hpp"

#include "audit/elf_image.hpp"
#include "support/mapped_file.hpp"
#include "support/text.hpp"

namespace photofinish::audit {
std::string library_name(const fs::path& file) {
  const std::string name = file.filename();
  const auto suffix = name.rfind(".so");
  if (suffix == std::string::npos) return "";
  const auto end = suffix + 3;
  const bool is_versioned = name.find_first_not_of(".0123456789", end) == std::string::npos;
  return is_versioned ? name.substr(0, end) : "";
}

std::map<std::string, fs::path> libraries_under(const std::vector<fs::path>& folders) {
  std::map<std::string, fs::path> found;
  for (const auto& folder : folders) {
    std::error_code unreadable;
    fs::recursive_directory_iterator file(folder, fs::directory_options::skip_permission_denied,
                                          unreadable);
    for (; !unreadable && file != fs::end(file); file.increment(unreadable)) {
      const auto& path = file->path();
      if (path.filename() == "CMakeFiles" || path.filename() == ".git" ||
          path.filename() == "stubs") {
        file.disable_recursion_pending();
      }
      // A link may lead to someone else's library.
      const auto name = library_name(path);
      if (name.empty() || file->is_symlink()) continue;
      if (mapped_file(path).bytes().starts_with(ELFMAG)) found.emplace(name, path);
    }
  }
  return found;
}

std::optional<std::vector<fs::path>> libraries_loaded_by(const fs::path& program, command context) {
  const mapped_file file(program);
  const auto image = elf_image::in(file.bytes());
  if (!image) return std::nullopt;
  std::vector<fs::path> libraries;
  const auto loader = image->bytes_of(".interp");
  if (loader.empty()) return libraries;
  // Any loader but glibc's would run the program.
  if (loader.find("ld-linux") == std::string_view::npos) return std::nullopt;

  context.arguments = {program};
  context.environment["LD_TRACE_LOADED_OBJECTS"].emplace("1");
  const auto traced = run_and_capture(context);
  if (!traced.status.succeeded()) return std::nullopt;
  for (const auto& line : split(traced.output, '\n')) {  // "name => path (0x...)", or only a path
    const auto address = line.rfind(" (0x");
    if (address == std::string::npos) continue;
    const auto arrow = line.find(" => ");
    const auto start = arrow == std::string::npos ? line.find_first_not_of('\t') : arrow + 4;
    const auto path = fs::path(context.directory) / line.substr(start, address - start);
    if (fs::is_regular_file(path)) libraries.push_back(path);
  }
  return libraries;
}
}  // namespace photofinish::audit
