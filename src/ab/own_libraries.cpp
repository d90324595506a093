#include "ab/own_libraries.hpp"

#include "audit/libraries.hpp"
#include "support/format.hpp"
#include "workspace/paths.hpp"

#include <algorithm>

namespace photofinish::ab {
using results::side;

own_libraries::own_libraries(const builds& places) {
  using kind = workspace::build_place::kind;
  for (const auto one : results::both_sides) {
    const auto& place = places.of(one);
    auto& [folders, made] = m_sides[one];
    folders = {place.build_folder()};
    // A build may write among its sources, but the user's tree may also hold an installed copy.
    if (!place.is(kind::users)) folders.push_back(place.source());
    made = audit::libraries_under(folders);
    // One that is committed is someone else's.
    std::erase_if(made, [&](const auto& library) {
      return !place.is(kind::users) && place.checkout().tracks(library.second);
    });
  }
}

bool own_libraries::is_of(side one, const fs::path& file) const {
  return std::ranges::any_of(m_sides[one].folders, [&](const fs::path& folder) {
    return workspace::lies_within(folder, file);
  });
}

void own_libraries::check(const std::string& suite, side one,
                          const std::vector<fs::path>& loaded) const {
  for (const auto& file : loaded) {
    if (is_of(one, file)) continue;
    const auto& made = m_sides[one].made;
    const auto own = made.find(audit::library_name(file));
    if (own != made.end()) {
      throw cannot_finish(formatted(
          "suite {}: {} loads {} in place of its own {}, so the race would not measure its code. "
          "Take that folder out of LD_LIBRARY_PATH, LD_PRELOAD or the program's RPATH, or give "
          "the suite env = {{ LD_LIBRARY_PATH = \"{}\" }}. If the build no longer makes that "
          "library, delete it.",
          suite, name(one), file.string(), own->second.string(), folder_to_name(one, own->second)));
    }
    if (is_of(other(one), file) && m_sides[other(one)].made.contains(audit::library_name(file))) {
      throw cannot_finish(formatted(
          "suite {}: {} loads {}, which is of {}'s build. Take that folder out of LD_LIBRARY_PATH, "
          "LD_PRELOAD or the program's RPATH.",
          suite, name(one), file.string(), name(other(one))));
    }
  }
}

std::string own_libraries::folder_to_name(side one, const fs::path& library) const {
  const auto& folders = m_sides[one].folders;
  const bool is_built = workspace::lies_within(folders.front(), library);
  const auto route = library.lexically_relative(is_built ? folders.front() : folders.back());
  return (fs::path(is_built ? "{build}" : "{source}") / route).parent_path();
}
}  // namespace photofinish::ab
