#include "setup/init.hpp"

#include "setup/benchmark_programs.hpp"
#include "setup/benchmark_switches.hpp"
#include "setup/checks.hpp"
#include "setup/layouts.hpp"
#include "setup/trial_build.hpp"
#include "setup/user_build.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::setup {
namespace {
constexpr const char* top_script = "CMakeLists.txt";
constexpr int most_trials = 6;

std::string script_of(const fs::path& folder) { return read_file(folder / top_script, 16 << 20); }

/// The root, or else the first folder with a project in it; then any benchmarks that are a project
/// of their own.
std::vector<fs::path> project_folders(const repo::repository& user, const init_request& asked) {
  if (asked.project) {
    const auto folder = fs::relative(fs::absolute(*asked.project), user.root());
    if (!fs::exists(*asked.project / top_script) || *folder.begin() == "..") {
      throw bad_input(formatted("{} is no folder of this repository with a {}",
                                asked.project->string(), top_script));
    }
    return {folder == "." ? "" : folder};
  }
  std::vector<fs::path> folders;
  const auto consider = [&](const fs::path& folder) {
    if (!fs::is_regular_file(user.root() / folder / top_script)) return;
    const auto script = lower_case(script_of(user.root() / folder));
    if (folder.empty() || script.find("cmake_minimum_required") != std::string::npos) {
      folders.push_back(folder);
    }
  };
  for (const char* folder : {"", "cpp", "c++", "src", "source", "cmake", "native"}) {
    if (folders.empty()) consider(folder);
  }
  for (const char* folder : {"bench", "benchmark", "benchmarks"}) consider(folder);
  if (folders.empty()) {
    throw bad_input(formatted(
        "found no {} at the top of {}. Name its folder with --source; for another build system, "
        "write photofinish.toml by hand.",
        top_script, user.root().string()));
  }
  return folders;
}

const layout* layout_for(const repo::repository& user, const init_request& asked) {
  if (asked.layout == "none" || (asked.layout.empty() && asked.project)) return nullptr;
  const auto& known = known_layouts();
  const auto found = std::ranges::find_if(known, [&](const layout& one) {
    return asked.layout.empty() ? one.fits(user.root()) : one.name == asked.layout;
  });
  if (found == known.end()) return nullptr;
  if (!fs::exists(user.root() / found->settings.project / top_script)) {
    throw bad_input(formatted("--preset {} expects {}", found->name,
                              (user.root() / found->settings.project / top_script).string()));
  }
  return &*found;
}

std::optional<user_build> build_to_reuse(const repo::repository& user, const init_request& asked,
                                         const fs::path& project, const layout* known) {
  if (asked.build_folder) return user_build(user, project, *asked.build_folder);
  if (!asked.reuses_build) return std::nullopt;
  const auto builds = user_build::find(user, project);
  for (const auto& build : builds) {
    if (known == nullptr || is_on(build.cache().value(known->benchmark_switch))) return build;
  }
  if (builds.empty() || !known->builds_a_library) return std::nullopt;
  return builds.front();
}

/// False if that changes nothing. The user's own options always stand.
bool adopt(draft& settings, const definitions& changes, const init_request& asked) {
  const auto before = settings.options;
  for (const auto& layer : {changes, asked.options}) {
    for (const auto& [name, value] : layer) settings.options[name] = value;
  }
  return settings.options != before;
}

void choose_toolchain(draft& settings, const std::optional<user_build>& reused) {
  if (!reused) {
    settings.generator = is_on_path("ninja") ? "Ninja" : "Unix Makefiles";
    settings.options["CMAKE_BUILD_TYPE"] = "Release";
    return;
  }
  settings.generator = reused->cache().value("CMAKE_GENERATOR");
  settings.options = reused->settings();
  settings.directory = reused->name();
  progress::say(
      formatted("Reusing the build in {}: a race will configure and build there. To "
                "leave it alone, add --no-target-build.",
                settings.directory));
}

draft from_layout(const repo::repository& user, const init_request& asked, const layout& known) {
  progress::say(formatted("Using the ready settings for {}.", known.name));
  auto settings = known.settings;
  choose_toolchain(settings, build_to_reuse(user, asked, settings.project, &known));
  adopt(settings, {{known.benchmark_switch, "ON"}}, asked);
  return settings;
}

/// Each trial shows more of the project's options. No suites if it has no benchmark.
draft by_trial(const repo::repository& user, const init_request& asked, const fs::path& project) {
  draft settings{.project = project};
  const auto reused = build_to_reuse(user, asked, project, nullptr);
  choose_toolchain(settings, reused);
  adopt(settings, benchmark_switches_in(script_of(user.root() / project)), asked);

  const trial_build trial(user.root());
  bool has_switched_tests = false;
  for (int count = 1;; ++count) {
    progress::say("Trying " + shell_line(settings.configure_arguments()));
    const bool configured = trial.configure(settings);
    const auto cache = trial.cache();
    const auto retry_with = [&](const definitions& changes) {
      return count < most_trials && adopt(settings, changes, asked);
    };
    auto changes = reused ? reused->differences_from(cache) : definitions{};
    std::erase_if(changes, [&](const auto& one) { return settings.options.contains(one.first); });
    for (const auto& [name, value] : switches_for_benchmarks(cache)) changes[name] = value;
    if (retry_with(changes)) continue;

    const auto model = configured ? workspace::cmake_model::of(trial.folder()) : std::nullopt;
    if (!model) {
      // Tests and examples often need packages that benchmarks do not.
      if (!std::exchange(has_switched_tests, true) && retry_with(switches_against_extras(cache))) {
        continue;
      }
      throw cannot_finish(formatted(
          "the project did not configure. Install what it lacks, or give CMake options as in "
          "'photofinish init -D NAME=VALUE'. The end of CMake's output:{}",
          trial.end_of_log()));
    }
    settings.suites = suites_for(benchmark_programs(*model, user.root()), *model, user.root());
    settings.gpu = uses_cuda(*model);
    // Some keep their benchmarks among their tests.
    if (settings.suites.empty() && !std::exchange(has_switched_tests, true) &&
        retry_with(switches_for_tests(cache))) {
      continue;
    }
    return settings;
  }
}
}  // namespace

draft draft_configuration(const repo::repository& user, const init_request& asked) {
  if (const auto* known = layout_for(user, asked)) return from_layout(user, asked, *known);
  const auto folders = project_folders(user, asked);
  if (!is_on_path("cmake")) throw cannot_finish("cmake is not on the PATH");
  for (const auto& project : folders) {
    if (auto settings = by_trial(user, asked, project); !settings.suites.empty()) return settings;
  }
  throw bad_input(
      "found no benchmark: no executable of the project links NVBench, photofinish or Google "
      "Benchmark, or has 'bench' in its name. If an option turns them on, give it as in "
      "'photofinish init -D NAME=ON'; if they need a package, install it.");
}
}  // namespace photofinish::setup
