#include "cli/build_flags.hpp"

namespace photofinish::cli {
namespace {
std::string folder_in(const std::string& given) {
  if (given.empty()) throw bad_input("it needs a folder");
  const auto folder = fs::weakly_canonical(fs::absolute(given));
  return folder.has_filename() ? folder : folder.parent_path();
}
}  // namespace

flag_list target_build_flags(ab::build_request& asked) {
  return {{.names = "--target-build",
           .value_name = "DIR",
           .help = "Build the working tree where it is, in this build folder of yours "
                   "(default: build.directory).",
           .apply = stores(asked.target_folder, folder_in),
           .takes = value_kind::folder},
          switch_flag("--no-target-build", "Build a copy of the working tree in the cache instead.",
                      asked.spares_users_folder)};
}

flag_list base_build_flags(ab::build_request& asked) {
  return {{.names = "--base-build",
           .value_name = "DIR",
           .help = "A build of base to use as it stands, or a new folder to build it in.",
           .apply = stores(asked.base_folder, folder_in),
           .takes = value_kind::folder},
          switch_flag("--allow-build-differences",
                      "Race even if the sides' compilers, flags or architectures differ.",
                      asked.allows_differences)};
}

flag cache_dir_flag(workspace::cache_settings& settings) {
  return {.names = "--cache-dir",
          .value_name = "DIR",
          .help = "Where checkouts and builds are kept (default ~/.cache/photofinish).",
          .apply = stores(settings.place, folder_in),
          .takes = value_kind::folder};
}

flag_list cache_flags(workspace::cache_settings& settings) {
  return {cache_dir_flag(settings),
          {.names = "--cache-size",
           .value_name = "SIZE",
           .help = "Beyond this, other repositories' caches are removed (default 50G).",
           .apply = stores(settings.cap, workspace::parse_size)}};
}

void refuse_build_folders(const ab::build_request& asked) {
  if (asked.target_folder.empty() && asked.base_folder.empty()) return;
  throw bad_input("--executables builds nothing, so it takes no --target-build or --base-build");
}
}  // namespace photofinish::cli
