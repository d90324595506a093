#include "cli/resume_flag.hpp"

#include "ab/ab.hpp"
#include "support/wait.hpp"

#include <set>

namespace photofinish::cli {
namespace {
bool leaves_the_race_the_same(const std::string& flag_name) {
  static const std::set<std::string> names{
      "--all",      "--allow-busy-gpu", "--budget",     "--cache-dir",   "--cache-size",
      "--comment",  "--format",         "--gpu",        "--gpu-wait",    "--history",
      "--no-color", "--output",         "--output-dir", "--report-only", "--timeout",
      "--yes",      "--max-gpus",       "--sbatch"};
  return names.contains(flag_name);
}
}  // namespace

std::shared_ptr<resume_options> add_resume_flag(flag_list& flags) {
  auto options = std::make_shared<resume_options>();
  for (auto& other : flags) {
    other.apply = [options, name = other.long_name(), apply = other.apply](values given) {
      apply(given);
      options->others.push_back({.name = name, .apply_again = [=] { apply(given); }});
    };
  }
  flags.push_back({.names = "--resume",
                   .value_name = "[FOLDER]",
                   .help = "Go on with an unfinished race, as it was set up and with a fresh "
                           "budget (default: the latest here).",
                   .apply = stores(options->folder),
                   .takes = value_kind::folder,
                   .value_count = flag::one_or_none});
  return options;
}

compare::comparison resume(const resume_options& resuming, race_options& options,
                           const pull_request_options& for_pull_request) {
  for (const auto& other : resuming.others) {
    if (leaves_the_race_the_same(other.name)) continue;
    throw bad_input("--resume goes on with a race as it was set up, so it takes no " + other.name);
  }
  catch_interrupts();
  const auto parent = options.request.output_folder;
  return ab::resume(resuming.folder.value_or(""), parent, [&](ab::request& saved) {
    options.request = saved;
    for (const auto& other : resuming.others) other.apply_again();
    check(for_pull_request, options.request);
    saved = options.request;
  });
}
}  // namespace photofinish::cli
