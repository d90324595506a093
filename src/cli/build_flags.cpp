#include "cli/build_flags.hpp"

namespace photofinish::cli {
namespace {
using values = const std::vector<std::string>&;

std::string folder_in(values given) {
  if (given[0].empty()) throw bad_input("it needs a folder");
  const auto folder = fs::weakly_canonical(fs::absolute(given[0]));
  return folder.has_filename() ? folder : folder.parent_path();
}
}  // namespace

flag cache_dir_flag(const std::shared_ptr<workspace::cache_settings>& settings) {
  return {.names = "--cache-dir",
          .value_name = "DIR",
          .help = "Where checkouts and builds are kept (default ~/.cache/photofinish).",
          .apply = [settings](values given) { settings->place = folder_in(given); }};
}

void add_build_flags(std::vector<flag>& flags, const std::shared_ptr<ab::build_request>& asked,
                     bool with_base) {
  flags.push_back({.names = "--target-build",
                   .value_name = "DIR",
                   .help = "Build the working tree where it is, in this build folder of yours "
                           "(default: build.directory).",
                   .apply = [asked](values given) { asked->target_folder = folder_in(given); }});
  flags.push_back({.names = "--no-target-build",
                   .help = "Build a copy of the working tree in the cache instead.",
                   .apply = [asked](values) { asked->spares_users_folder = true; },
                   .values = 0});
  if (with_base) {
    flags.push_back({.names = "--base-build",
                     .value_name = "DIR",
                     .help = "A build of base to use as it stands, or a new folder to build it in.",
                     .apply = [asked](values given) { asked->base_folder = folder_in(given); }});
    flags.push_back({.names = "--allow-build-differences",
                     .help = "Race even if the sides' compilers, flags or architectures differ.",
                     .apply = [asked](values) { asked->allows_differences = true; },
                     .values = 0});
  }
  flags.push_back(cache_dir_flag({asked, &asked->cache}));
  flags.push_back(
      {.names = "--cache-size",
       .value_name = "SIZE",
       .help = "Beyond this, other repositories' caches are removed (default 50G).",
       .apply = [asked](values given) { asked->cache.cap = workspace::parse_size(given[0]); }});
}

void refuse_build_folders(const ab::build_request& asked) {
  if (asked.target_folder.empty() && asked.base_folder.empty()) return;
  throw bad_input("--executables builds nothing, so it takes no --target-build or --base-build");
}
}  // namespace photofinish::cli
