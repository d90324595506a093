#include "ab/vetting.hpp"

#include "ab/build_differences.hpp"
#include "ab/current_programs.hpp"
#include "ab/own_libraries.hpp"
#include "audit/libraries.hpp"
#include "audit/machine_code.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <memory>

namespace photofinish::ab {
namespace {
using results::side;
using file_pairs = std::set<std::pair<fs::path, fs::path>>;

void check_program(const workspace::suite_config& suite, const change& raced,
                   const builds& places) {
  const auto& target = places.of(side::target);
  if (!fs::is_directory(target.directory_of(suite))) {
    throw cannot_finish(formatted("suite {}: its cwd, {}, is not a folder", suite.name,
                                  target.directory_of(suite).string()));
  }
  if (suite.executable.empty()) return;
  const auto program = target.executable_of(suite);
  if (!fs::exists(program)) {
    if (suite.is_only_on_base) return;
    throw cannot_finish(
        formatted("suite {}: the target's build did not make {}", suite.name, program.string()));
  }
  if (!raced.commits.base.empty() && places.of(side::base).executable_of(suite) == program &&
      suite.args.empty()) {
    throw bad_input(
        formatted("suite {}: both sides would run the one file {}. Start its path with {{build}} "
                  "or {{source}}.",
                  suite.name, program.string()));
  }
}

/// A program under the name "", and the libraries that it links under theirs.
using linked_files = std::map<std::string, fs::path>;

/// Nothing for a script, or on a side that lacks the suite.
std::optional<linked_files> checked_files(const workspace::suite_config& suite, side one,
                                          const builds& places, const own_libraries& own) {
  const auto program = places.of(one).program_of(suite);
  const auto context = places.of(one).command_for(suite);
  const auto loaded =
      program && context ? audit::libraries_loaded_by(*program, *context) : std::nullopt;
  if (!program || !loaded) return std::nullopt;
  own.check(suite.name, one, *loaded);
  linked_files files{{"", *program}};
  for (const auto& library : *loaded) {
    const auto name = audit::library_name(library);
    files.emplace(name.empty() || files.contains(name) ? library.filename().string() : name,
                  fs::weakly_canonical(library));
  }
  return files;
}

/// Any other program, such as an interpreter, is alike on both sides whatever the change.
bool runs_only_its_program(const workspace::suite_config& suite, const linked_files& files,
                           const own_libraries& own) {
  return own.is_of(side::target, files.at("")) &&
         suite.command.find_first_of(";&|`(\n") == std::string::npos;
}

audit::counterparts folders_of(const builds& places) {
  const auto& base = places.of(side::base);
  const auto& target = places.of(side::target);
  return {{base.build_folder(), target.build_folder()},
          {base.source(), target.source()},
          {tree_behind(base.build_folder()), target.source()}};
}

void note_identical(const std::vector<std::string>& names, std::size_t suites, const change& raced,
                    compare::comparison& result) {
  if (names.empty()) return;
  const bool is_all = names.size() == suites;
  const auto note = formatted(
      "The machine code of {}, with the libraries that it links, is identical on both sides.",
      is_all && suites > 1 ? "every suite" : shortened(join(names, ", "), 200));
  // It then says more than any other note, but for the one that the files are the same.
  result.notes.insert(is_all && !raced.paths.empty() ? result.notes.begin() : result.notes.end(),
                      note);
}
}  // namespace

own_libraries::of_both_sides vet(std::vector<race::entry>& entries, const suite_list& suites,
                                 const request& asked, const change& raced, const builds& places,
                                 compare::comparison& result) {
  std::ranges::copy(places.warnings(), std::back_inserter(result.warnings));
  for (const auto& suite : suites) check_program(suite, raced, places);
  if (raced.commits.base.empty()) return {};
  check_programs_are_current(suites, places);

  const auto own = std::make_shared<const own_libraries>(places);
  audit::code_comparer comparer(folders_of(places));
  const auto is_same = [&](const auto& old, const auto& fresh) {
    return old.first == fresh.first && comparer.same(old.second, fresh.second);
  };
  file_pairs built;
  std::vector<std::string> identical;
  for (const auto& suite : suites) {
    const auto target = checked_files(suite, side::target, places, *own);
    const auto base = checked_files(suite, side::base, places, *own);
    if (!base || !target) continue;
    for (const auto& [name, file] : *target) {
      if (base->contains(name) && own->is_of(side::target, file)) {
        built.emplace(base->at(name), file);
      }
    }
    if (runs_only_its_program(suite, *target, *own) &&
        std::ranges::equal(*base, *target, is_same)) {
      identical.push_back(suite.name);
    }
  }
  compare_builds(asked, raced, places, built, result);
  note_identical(identical, suites.size(), raced, result);
  std::ranges::copy(places.notes(), std::back_inserter(result.notes));

  // Only a run shows what a script or a plug-in loads.
  if (own->empty()) return {};
  for (auto& entry : entries) {
    entry.spec.vet_libraries = [own, suite = entry.spec.name](side one, const auto& loaded) {
      own->check(suite, one, loaded);
    };
  }
  return own->sides();
}
}  // namespace photofinish::ab
