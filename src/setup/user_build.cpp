#include "setup/user_build.hpp"

#include "setup/benchmark_switches.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "workspace/paths.hpp"

#include <algorithm>
#include <set>

namespace photofinish::setup {
namespace {
constexpr const char* cache_file = "CMakeCache.txt";
constexpr int deepest_build = 3;  // as in build/conda/cuda-13.0/release

/// CMake's own flags for GCC, Clang and nvcc, by build type.
const definitions& optimised_flags() {
  static const definitions flags{{"MINSIZEREL", "-Os -DNDEBUG"},
                                 {"RELEASE", "-O3 -DNDEBUG"},
                                 {"RELWITHDEBINFO", "-O2 -g -DNDEBUG"}};
  return flags;
}

auto flags_of(const std::string& build_type) {
  return std::ranges::find_if(optimised_flags(), [&](const auto& known) {
    return lower_case(known.first) == lower_case(build_type);
  });
}

void add_builds_under(const fs::path& folder, int depth, std::vector<fs::path>& found) {
  std::error_code unreadable;
  if (fs::exists(folder / cache_file, unreadable)) return found.push_back(folder);
  if (depth == 0) return;
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    if (entry.is_directory(unreadable)) add_builds_under(entry.path(), depth - 1, found);
  }
}

bool shapes_the_code(const std::string& name) {
  static const std::set<std::string> general{
      "BUILD_SHARED_LIBS",      "CMAKE_BUILD_TYPE",         "CMAKE_CUDA_ARCHITECTURES",
      "CMAKE_EXE_LINKER_FLAGS", "CMAKE_CUDA_HOST_COMPILER", "CMAKE_SHARED_LINKER_FLAGS",
      "CMAKE_PREFIX_PATH",      "CMAKE_TOOLCHAIN_FILE",     "CMAKE_INTERPROCEDURAL_OPTIMIZATION"};
  for (const char* language : {"C", "CXX", "CUDA"}) {
    for (const char* setting : {"COMPILER", "FLAGS", "STANDARD"}) {
      if (name == formatted("CMAKE_{}_{}", language, setting)) return true;
    }
  }
  return general.contains(name);
}
}  // namespace

user_build::user_build(const repo::repository& user, fs::path project, const fs::path& folder)
    : m_user(&user),
      m_project(std::move(project)),
      m_folder(fs::absolute(folder).lexically_normal()),
      m_cache(workspace::cmake_cache::of(m_folder)) {
  const auto source = user.root() / m_project;
  std::error_code missing;
  if (!fs::equivalent(m_cache.value("CMAKE_HOME_DIRECTORY"), source, missing) ||
      fs::equivalent(m_folder, source)) {
    throw bad_input(formatted("{} is not a separate CMake build folder of {}", folder.string(),
                              source.string()));
  }
  if (flags_of(m_cache.value("CMAKE_BUILD_TYPE")) == optimised_flags().end()) {
    throw bad_input(formatted("{} is not an optimised build: its CMAKE_BUILD_TYPE is '{}'",
                              folder.string(), m_cache.value("CMAKE_BUILD_TYPE")));
  }
}

std::vector<user_build> user_build::find(const repo::repository& user, const fs::path& project) {
  std::vector<fs::path> folders;
  for (const auto& parent : std::set{user.root() / "", user.root() / project}) {
    for (const auto& entry : fs::directory_iterator(parent)) {
      const auto name = lower_case(entry.path().filename().string());
      if (name.find("build") != std::string::npos || name == "out" || name == "release") {
        add_builds_under(entry.path(), deepest_build, folders);
      }
    }
  }
  // Of several paths to one folder, the shortest is a link such as build/latest.
  std::ranges::sort(folders, std::greater{}, [](const fs::path& folder) {
    return std::tuple(fs::last_write_time(folder / cache_file), -std::ssize(folder.native()),
                      folder);
  });
  std::vector<user_build> usable;
  for (const auto& folder : folders) {
    try {
      usable.emplace_back(user, project, folder);
    } catch (const bad_input&) {
      continue;  // a debug build, or another project's
    }
  }
  return usable;
}

std::string user_build::name() const {
  const auto folder = workspace::normal_path(m_folder);
  const auto from_root = folder.lexically_relative(m_user->root());
  return *from_root.begin() == ".." ? folder : from_root;
}

/// Base must take its toolchain file, say, from its own files.
std::string user_build::portable(const std::string& value) const {
  auto text = value;
  const auto build = m_cache.value("CMAKE_CACHEFILE_DIR");
  const auto root = m_user->root().string();
  for (auto at = text.find(root); at != std::string::npos; at = text.find(root, at + 1)) {
    const bool is_in_build = !build.empty() && text.compare(at, build.size(), build) == 0;
    const auto path = text.substr(at, text.find_first_of("; ", at + root.size()) - at);
    if (is_in_build) continue;
    // What git does not track, such as an environment kept in the tree, is in no checkout.
    if (m_user->commands().attempt({"ls-files", "--error-unmatch", "--", ":(literal)" + path})) {
      text.replace(at, root.size(), "{source}");
    }
  }
  return text;
}

definitions user_build::declared_options() const {
  definitions defaults;
  const auto scripts = m_user->commands().attempt(
      {"grep", "-lziE", "^[[:space:]]*option[[:space:]]*\\(", "--", "*CMakeLists.txt", "*.cmake"});
  auto files = split(scripts.value_or(""), '\0');
  // Where two declare an option, the project's top one counts.
  files.insert(files.begin(), m_project / "CMakeLists.txt");
  for (const auto& file : files) {
    defaults.merge(options_declared_in(read_file(m_user->root() / file, 16 << 20)));
  }
  return defaults;
}

definitions user_build::settings() const {
  const auto defaults = declared_options();
  const auto& [type, usual_flags] = *flags_of(m_cache.value("CMAKE_BUILD_TYPE"));
  const std::set<std::string> flags_of_type{"CMAKE_C_FLAGS_" + type, "CMAKE_CXX_FLAGS_" + type,
                                            "CMAKE_CUDA_FLAGS_" + type};
  definitions kept;
  for (const auto& [name, entry] : m_cache.entries) {
    if (entry.type == "INTERNAL" || entry.type == "STATIC") continue;
    const auto declared = defaults.find(name);
    const bool is_changed_option =
        declared != defaults.end() && (declared->second.find('$') != std::string::npos ||
                                       is_on(declared->second) != is_on(entry.value));
    // CMake leaves a variable of the command line without a type unless a script gives it one.
    if (entry.type == "UNINITIALIZED" || is_changed_option ||
        (shapes_the_code(name) && !entry.value.empty()) ||
        (flags_of_type.contains(name) && entry.value != usual_flags)) {
      kept[name] = portable(entry.value);
    }
  }
  return kept;
}

definitions user_build::differences_from(const workspace::cmake_cache& other) const {
  definitions differences;
  const auto own_folder = m_cache.value("CMAKE_CACHEFILE_DIR");
  for (const auto& [name, entry] : m_cache.entries) {
    const auto theirs = other.entries.find(name);
    if (theirs == other.entries.end() || theirs->second.value == entry.value) continue;
    const bool is_found_package =
        entry.type == "PATH" && name.ends_with("_DIR") && is_on(entry.value);
    const bool differs = entry.type == "BOOL" ? is_on(entry.value) != is_on(theirs->second.value)
                                              : entry.type == "STRING" || is_found_package;
    if (differs && entry.value.find(own_folder) == std::string::npos) {
      differences[name] = portable(entry.value);
    }
  }
  return differences;
}
}  // namespace photofinish::setup
