#include "setup/init.hpp"
#include "cli/output.hpp"
#include "setup/layouts.hpp"
#include "support/progress.hpp"
#include "support/wait.hpp"
#include "workspace/config.hpp"

namespace photofinish::cli {
namespace {
struct init_options {
  setup::init_request request;
  bool overwrites = false;
  bool prints = false;
};

exit_code run(const init_options& options) {
  if (options.request.build_folder && !options.request.reuses_build) {
    throw bad_input("give either --target-build or --no-target-build");
  }
  catch_interrupts();
  const repo::repository user(fs::current_path());
  const auto file = user.root() / workspace::config_name;
  if (!options.prints && !options.overwrites && fs::exists(fs::symlink_status(file))) {
    throw bad_input(formatted("{} exists. Replace it with --force, or see a new one with --print.",
                              file.string()));
  }
  const auto draft = setup::draft_configuration(user, options.request);
  const auto text = draft.text();
  try {
    workspace::parse_config(text);
  } catch (const bad_input& error) {
    throw bad_input(formatted("this project's settings do not fit the file: {}", error.what()));
  }
  if (options.prints) {
    print_text(text);
  } else {
    write_file(file, text);
    progress::say(formatted("Wrote {}. Race a change with 'photofinish ab'.", file.string()));
  }
  return exit_code::fine;
}

void define(setup::definitions& options, const std::string& given) {
  const auto equals = given.find('=');
  const auto name = given.substr(0, given.find_first_of(":="));
  if (equals == std::string::npos || name.empty()) {
    throw bad_input(formatted("'{}' is not NAME=VALUE", given));
  }
  options[name] = given.substr(equals + 1);
}
}  // namespace

subcommand init_command() {
  const auto options = std::make_shared<init_options>();
  std::vector<std::string> presets;
  for (const auto& layout : setup::known_layouts()) presets.push_back(layout.name);
  presets.emplace_back("none");
  auto& asked = options->request;
  flag_list flags{
      {.names = "-D",
       .value_name = "NAME=VALUE",
       .help = "An option for CMake. Repeatable.",
       .apply = [&asked](values given) { define(asked.options, given[0]); },
       .repeatable = true},
      {.names = "--preset",
       .value_name = "NAME",
       .help = "Ready settings: " + join(presets, ", ") + " (default: by the layout).",
       .apply =
           [&asked, presets](values given) {
             asked.layout = presets[position_among("preset", given[0], presets)];
           },
       .choices = presets},
      {.names = "--source",
       .value_name = "DIR",
       .help = "The folder of the top CMakeLists.txt (default: the root, cpp, src and the like).",
       .apply = stores(asked.project),
       .takes = value_kind::folder},
      {.names = "--target-build",
       .value_name = "DIR",
       .help = "Your build folder, for races to reuse (default: the latest optimised one).",
       .apply = stores(asked.build_folder),
       .takes = value_kind::folder},
      switch_flag("--no-target-build", "Reuse no build folder.", asked.reuses_build, false),
      switch_flag("--print", "Print the configuration, and write no file.", options->prints),
      switch_flag("--force", "Replace an existing photofinish.toml.", options->overwrites),
  };
  return {.name = "init",
          .summary = "Write photofinish.toml for a CMake project.",
          .details =
              "Unless it has ready settings, it configures the project in a scratch folder, which "
              "runs the project's CMake code.",
          .flags = std::move(flags),
          .examples = {{"Anywhere in the repository", "photofinish init"},
                       {"See what it would write for the project in cpp/",
                        "photofinish init --source cpp -D BUILD_BENCHMARKS=ON --print"}},
          .run = [options] { return run(*options); }};
}
}  // namespace photofinish::cli
