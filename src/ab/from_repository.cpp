#include "ab/contenders.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "workspace/cache.hpp"
#include "workspace/side_folder.hpp"

#include <algorithm>

namespace photofinish::ab {
namespace {
using results::per_side;
using results::side;
using workspace::suite_config;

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
    build_side(m_target, side::target, m_config.suites, folder);
    if (m_base) build_base(*m_base, folder);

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
    std::vector<std::string> untracked;
    if (in_progress) {
      untracked = m_user.untracked_repositories();
      const auto branch = m_user.current_branch();
      target.label = branch.empty() ? "working tree" : "working tree on " + branch;
      m_target_commit = m_target.checkout().snapshot_working_tree(target.sha, untracked);
      if (m_target_commit != target.sha) {
        target.uncommitted_hash = m_target.checkout().tree_of(m_target_commit);
      }
    }
    m_target.move_to(m_target_commit);
    auto nested = m_target.checkout().submodules_of(m_target_commit);
    nested.insert(nested.end(), untracked.begin(), untracked.end());
    if (!nested.empty()) {
      m_notes.push_back(
          formatted("Submodules and nested repositories are left out of both sides, "
                    "with any edits in them: {}.",
                    join(nested, ", ")));
      progress::warn(m_notes.back());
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
      const auto from = m_asked.target.empty() ? m_user.working_tree_parents()
                                               : repo::commit_list{m_target_commit};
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
      m_notes.insert(m_notes.begin(),
                     "Base and target have the same files. To race a commit that main already has, "
                     "add --base COMMIT~1.");
      progress::warn(m_notes.front());
    }
    m_base.emplace(m_user, m_cache.base_folder(), "base").move_to(base.sha);
  }

  void keep_named_suites() {
    std::vector<std::string> names(m_config.suites.size());
    std::ranges::transform(m_config.suites, names.begin(), &suite_config::name);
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

  void build_side(const workspace::side_folder& place, side one,
                  const std::vector<suite_config>& suites, const results_folder& folder) {
    if (!m_config.build.command.empty()) {
      progress::say(formatted("Building {}: {}", name(one), m_sides[one].label));
    }
    place.build(m_config.build, suites, folder.build_log(one));
  }

  /// Base cannot build the targets of a suite that the branch adds. But it may well build a suite
  /// that is only newly listed, so all are tried first.
  void build_base(const workspace::side_folder& base, const results_folder& folder) {
    try {
      build_side(base, side::base, m_config.suites, folder);
    } catch (const interrupted&) {
      throw;
    } catch (const cannot_finish&) {
      const auto older = suites_listed_in(base.source());
      if (older.empty() || older.size() == m_config.suites.size()) throw;
      build_side(base, side::base, older, folder);
    }
  }

  std::vector<suite_config> suites_listed_in(const fs::path& source) const {
    try {
      const auto listed = workspace::read_config(source).suites;
      auto suites = m_config.suites;
      std::erase_if(suites, [&](const suite_config& suite) {
        return std::ranges::count(listed, suite.name, &suite_config::name) == 0;
      });
      return suites;
    } catch (const bad_input&) {
      return {};
    }
  }

  void check_program(const suite_config& suite) const {
    if (!fs::is_directory(m_target.directory_of(suite))) {
      throw cannot_finish(formatted("suite {}: its cwd, {}, is not a folder", suite.name,
                                    m_target.directory_of(suite).string()));
    }
    if (suite.executable.empty()) return;
    const auto program = m_target.executable_of(suite);
    if (!fs::exists(program)) {
      throw cannot_finish(
          formatted("suite {}: the target's build did not make {}", suite.name, program.string()));
    }
    if (m_base && m_base->executable_of(suite) == program && suite.args.empty()) {
      throw bad_input(
          formatted("suite {}: both sides would run the one file {}. Start its path with {{build}} "
                    "or {{source}}.",
                    suite.name, program.string()));
    }
  }

  race::entry entry_for(const suite_config& suite, results_folder& folder) const {
    check_program(suite);
    const suites::suite_spec spec{
        .name = suite.name,
        .is_command = !suite.command.empty(),
        .may_use_gpu = suite.gpu,
        .programs = {.base = (m_base ? *m_base : m_target).command_for(suite),
                     .target = m_target.command_for(suite)}};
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

std::unique_ptr<contenders> contenders::from_repository(const request& asked, bool against_itself) {
  return std::make_unique<commits>(asked, against_itself);
}
}  // namespace photofinish::ab
