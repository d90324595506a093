#include "workspace/build_place.hpp"

#include <vector>

namespace photofinish::workspace {
namespace {
constexpr const char* marker_name = ".photofinish";

/// It names the folder, so that a copy which the user keeps is not ours.
std::string heading_for(const fs::path& folder) {
  return "photofinish builds in this folder, and may remove anything in it:\n" + folder.string() +
         "\n";
}

std::string marker_in(const fs::path& folder) {
  return fs::is_regular_file(folder / marker_name) ? read_file(folder / marker_name, 1 << 20) : "";
}
}  // namespace

build_place build_place::lent_or_prebuilt(const fs::path& folder) {
  const bool is_free = !fs::exists(folder) || fs::is_empty(folder) ||
                       marker_in(folder).starts_with(heading_for(folder));
  return {.is = is_free ? kind::lent : kind::prebuilt, .folder = folder};
}

bool build_place::claim_for(const fs::path& side) const {
  const auto marker = heading_for(folder) + "for " + side.string() + "\n";
  if (marker_in(folder) == marker) return true;
  write_file(folder / marker_name, marker);
  write_file(folder / ".gitignore", "*\n");
  return false;
}

void build_place::empty_lent_folder() const {
  for (const auto& inner : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    if (inner.filename() != marker_name && inner.filename() != ".gitignore") fs::remove_all(inner);
  }
}
}  // namespace photofinish::workspace
