#include "ab/contenders.hpp"

#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "workspace/cache.hpp"
#include "workspace/side_folder.hpp"

#include <algorithm>
#include <cstring>

namespace photofinish::ab {
namespace {
using results::both_sides;
using results::per_side;
using results::side;
using workspace::suite_config;

/// Hands the same extra arguments to both sides.
race::entry make_entry(suites::suite_spec spec, const std::vector<std::string>& arguments,
                       results_folder& folder) {
  for (const auto one : both_sides) {
    spec.logs[one] = folder.suite_log(spec.name, one);
    if (auto& program = spec.programs[one]) {
      program->arguments.insert(program->arguments.end(), arguments.begin(), arguments.end());
    }
  }
  compare::suite_description description{.name = spec.name, .arguments = arguments};
  return {.spec = std::move(spec),
          .description = std::move(description),
          .threshold_for = [](const std::string&) { return std::nullopt; }};
}

class built_programs final : public contenders {
 public:
  built_programs(per_side<std::string> paths, std::vector<std::string> selection)
      : m_paths(std::move(paths)), m_selection(std::move(selection)) {
    for (const auto one : both_sides) {
      const auto& path = m_paths[one];
      if (fs::is_directory(path)) throw bad_input(formatted("{} is a folder, not a program", path));
      if (::access(path.c_str(), X_OK) != 0) {
        throw bad_input(formatted("cannot run {}: {}", path, std::strerror(errno)));
      }
    }
  }

  fs::path home() const override { return fs::current_path(); }

  void describe(compare::comparison& result) const override {
    for (const auto one : both_sides) result.sides[one].label = m_paths[one];
  }

  std::vector<race::entry> build(results_folder& folder) override {
    suites::suite_spec spec{.name = fs::path(m_paths.target).filename()};
    for (const auto one : both_sides) {
      spec.programs[one] = command{.arguments = {fs::absolute(m_paths[one])}};
    }
    return {make_entry(std::move(spec), m_selection, folder)};
  }

 private:
  per_side<std::string> m_paths;
  std::vector<std::string> m_selection;
};

class commits final : public contenders {
 public:
  commits(request asked, bool against_itself)
      : m_asked(std::move(asked)),
        m_user(fs::current_path()),
        m_cache(m_user),
        m_target(m_user, m_cache.target_folder(), "target") {
    check_out_target();
    if (!against_itself) check_out_base();
    choose_suites();
  }

  fs::path home() const override { return m_user.root(); }

  void describe(compare::comparison& result) const override {
    result.sides = m_sides;
    result.notes = m_notes;
  }

  std::vector<race::entry> build(results_folder& folder) override {
    // The target first: it is the one that is likely not to compile.
    build_side(m_target, side::target, folder);
    if (m_base) build_side(*m_base, side::base, folder);

    std::vector<race::entry> entries;
    entries.reserve(m_config.suites.size());
    for (const auto& suite : m_config.suites) entries.push_back(entry_for(suite, folder));
    return entries;
  }

 private:
  void check_out_target() {
    auto& target = m_sides.target;
    const bool in_progress = m_asked.target.empty();
    target.label = m_asked.target;
    m_target_commit = target.sha = m_user.commit_of(in_progress ? "HEAD" : m_asked.target);
    if (in_progress) {
      const auto branch = m_user.current_branch();
      target.label = branch.empty() ? "working tree" : "working tree on " + branch;
      m_target_commit = m_target.checkout().snapshot_working_tree(target.sha);
      if (m_target_commit != target.sha) {
        target.uncommitted_hash = m_target.checkout().tree_of(m_target_commit);
      }
    }
    m_target.move_to(m_target_commit);
    if (fs::exists(m_target.source() / ".gitmodules")) {
      m_notes.emplace_back("Submodules are not checked out; the build command must fetch them.");
    }

    // A configuration that is ignored, or newer than the ref, is still the one that the user means.
    const bool has_own = fs::exists(m_target.source() / workspace::config_name);
    if (!has_own && !fs::exists(m_user.root() / workspace::config_name)) {
      throw bad_input(formatted(
          "{} has no {}, which says how to build and what to race. The least it needs:\n\n"
          "  [build]\n  command = \"cmake -S {{source}} -B {{build}} && cmake --build "
          "{{build}}\"\n\n"
          "  [[suite]]\n  name = \"kernels\"\n  executable = \"{{build}}/kernels_bench\"",
          m_user.root().string(), workspace::config_name));
    }
    m_config = workspace::read_config(has_own ? m_target.source() : m_user.root());
  }

  void check_out_base() {
    auto& base = m_sides.base;
    if (m_asked.base.empty()) {
      const auto& from = m_sides.target.sha;
      const auto point = m_config.base.empty()
                             ? m_user.fork_point_from_main(m_config.upstream, from)
                             : m_user.fork_point_from(m_config.base, from);
      base = {.label = point.branch, .sha = point.commit};
      if (point.commits_behind > 0) {
        m_notes.push_back(
            formatted("The target is {} behind {}; base is where it left that branch.",
                      counted(point.commits_behind, "commit"), point.branch));
      }
    } else {
      base = {.label = m_asked.base, .sha = m_user.commit_of(m_asked.base)};
    }
    if (m_target.checkout().tree_of(base.sha) == m_target.checkout().tree_of(m_target_commit)) {
      m_notes.emplace_back("Base and target have the same files.");
    }
    m_base.emplace(m_user, m_cache.base_folder(), "base").move_to(base.sha);
  }

  void keep_named_suites() {
    std::vector<std::string> names;
    for (const auto& suite : m_config.suites) names.push_back(suite.name);
    for (const auto& name : m_asked.suites) {
      if (std::ranges::count(names, name) == 0) throw bad_input(not_among("suite", name, names));
    }
    std::erase_if(m_config.suites, [&](const suite_config& suite) {
      return std::ranges::count(m_asked.suites, suite.name) == 0;
    });
  }

  void keep_touched_suites() {
    std::vector<suite_config> touched;
    std::vector<std::string> left_out;
    for (const auto& suite : m_config.suites) {
      if (suite.paths.empty() ||
          m_target.checkout().differs_under(suite.paths, m_sides.base.sha, m_target_commit)) {
        touched.push_back(suite);
      } else {
        left_out.push_back(suite.name);
      }
    }
    if (touched.empty()) {
      m_notes.emplace_back("No suite's paths changed, so all of them were raced.");
    } else if (!left_out.empty()) {
      m_notes.push_back(
          formatted("Not raced, since their paths did not change: {}.", join(left_out, ", ")));
      m_config.suites = std::move(touched);
    }
  }

  void choose_suites() {
    const auto& benchmarks = m_asked.race.benchmarks;
    if (!m_asked.suites.empty()) {
      keep_named_suites();
    } else if (m_base && benchmarks.empty()) {
      keep_touched_suites();
    }
    // To -b, a plain command is one benchmark with its suite's name.
    std::erase_if(m_config.suites, [&](const suite_config& suite) {
      return !suite.command.empty() && !benchmarks.empty() &&
             std::ranges::count(benchmarks, suite.name) == 0;
    });
  }

  void build_side(const workspace::side_folder& place, side one, const results_folder& folder) {
    if (!m_config.build.command.empty()) {
      progress::say(formatted("Building {}: {}", name(one), m_sides[one].label));
    }
    place.build(m_config.build, m_config.suites, folder.build_log(one));
  }

  race::entry entry_for(const suite_config& suite, results_folder& folder) const {
    const suites::suite_spec spec{
        .name = suite.name,
        .is_command = !suite.command.empty(),
        .may_use_gpu = suite.gpu,
        .programs = {.base = (m_base ? *m_base : m_target).command_for(suite),
                     .target = m_target.command_for(suite)}};
    if (!spec.programs.target) {
      throw cannot_finish(formatted("suite {}: the target's build did not make {}", suite.name,
                                    m_target.executable_of(suite).string()));
    }
    const bool skims = !m_asked.full && m_asked.selection.empty() && !suite.skim.empty();
    const auto& arguments = skims ? suite.skim : m_asked.selection;
    auto entry = make_entry(spec, spec.is_command ? std::vector<std::string>{} : arguments, folder);
    entry.description.skimmed = skims && !spec.is_command;
    entry.threshold_for = [rules = suite.thresholds](const std::string& benchmark) {
      return rules.find(benchmark);
    };
    return entry;
  }

  request m_asked;
  repo::repository m_user;
  workspace::cache m_cache;
  workspace::side_folder m_target;
  std::optional<workspace::side_folder> m_base;
  std::string m_target_commit;  // for a working tree with edits, the snapshot of them
  workspace::config m_config;
  per_side<compare::side_description> m_sides;
  std::vector<std::string> m_notes;
};
}  // namespace

std::unique_ptr<contenders> contenders::find(const request& asked, bool against_itself) {
  if (!asked.executables) return std::make_unique<commits>(asked, against_itself);
  return std::make_unique<built_programs>(*asked.executables, asked.selection);
}
}  // namespace photofinish::ab
