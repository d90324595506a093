#include "saved/pairing.hpp"

#include "support/error.hpp"
#include "support/format.hpp"

#include <algorithm>
#include <set>

namespace photofinish::saved {
namespace {
using results::both_sides;

/// By name without the ending. Of a run that was saved in both forms, the JSON has more.
std::map<std::string, fs::path> result_files_in(const fs::path& folder) try {
  std::map<std::string, fs::path> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const auto& path = entry->path();
    if (path.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((path.extension() == ".json" || path.extension() == ".csv") &&
               !entry->is_directory()) {
      auto& chosen = files[path.lexically_relative(folder).replace_extension()];
      if (chosen.empty() || path.extension() == ".json") chosen = path;
    }
  }
  if (files.empty()) throw bad_input(folder.string() + " holds no .json or .csv file");
  return files;
} catch (const fs::filesystem_error& error) {
  throw bad_input(
      formatted("cannot read the folder {}: {}", folder.string(), error.code().message()));
}

/// True for folders.
bool check_kinds(const side_paths& given) {
  std::map<bool, fs::path> kinds;
  for (const auto one : both_sides) {
    std::set<fs::path> seen;
    for (const auto& path : given[one]) {
      std::error_code error;
      const bool is_folder = fs::is_directory(path, error);
      if (error) throw bad_input(formatted("cannot read {}: {}", path.string(), error.message()));
      kinds.try_emplace(is_folder, path);
      const auto resolved = fs::weakly_canonical(path, error);
      if (!error && !seen.insert(resolved).second) {
        throw bad_input(formatted("{} is given twice for {}, but repeats must be separate runs",
                                  path.string(), name(one)));
      }
    }
  }
  if (kinds.size() > 1) {
    throw bad_input(formatted("{} is a folder and {} is a file; give only one kind",
                              kinds[true].string(), kinds[false].string()));
  }
  return kinds.contains(true);
}
}  // namespace

std::map<std::string, side_paths> pair_files(const side_paths& given) {
  if (!check_kinds(given)) {
    const auto name = given.base.front().stem();
    return {{name == given.target.front().stem() ? name : "results", given}};
  }
  std::map<std::string, side_paths> suites;
  for (const auto one : both_sides) {
    for (const auto& folder : given[one]) {
      for (const auto& [suite, file] : result_files_in(folder)) suites[suite][one].push_back(file);
    }
  }
  return suites;
}
}  // namespace photofinish::saved
