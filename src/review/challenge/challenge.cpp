#include "review/challenge/challenge.hpp"

#include "report/phrases.hpp"
#include "review/checks/checks.hpp"
#include "review/gather/edits.hpp"
#include "support/format.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
void ask_of_removals(change& reviewed, questionnaire& into) {
  findings removed;
  check_declarations(reviewed, removed);
  check_flags_and_summaries(reviewed, removed);
  for (const auto& one : removed) {
    into.ask("removal", theme::breakage, one.at,
             one.problem + " Who depends on it, and could the old form stay for one release?");
  }
}

void ask_of_race(const compare::comparison& race, const place& at, questionnaire& into) {
  const photofinish::report::state_namer name_of_state(race);
  for (const auto* state : race.by_importance()) {
    if (state->status == compare::status::slower) {
      into.ask("slower", theme::promises, at,
               formatted("{} is slower in the attached race ({}). Who runs that case, and is the "
                         "gain elsewhere theirs too?",
                         name_of_state(*state), photofinish::report::change_phrase(*state)));
    }
  }
  if (std::ranges::any_of(race.suites, &compare::suite_description::skimmed)) {
    into.ask("skim", theme::assumptions, at,
             "The attached race was a skim. Which of the states that it left out take another path "
             "through this code?");
  }
}

/// Of the functions that base has too, the one that gains most lines.
void ask_of_main_edit(change& reviewed, const changed_file& file, questionnaire& into) {
  const auto& source = reviewed.after(file).tokens;
  const declaration* main_edit = nullptr;
  int most_added = -1;
  for (const auto& [now, was] : edits_in(reviewed, file)) {
    if (was == nullptr || !now->is_function() || now->body.empty()) continue;
    int added = 0;
    for (int line = source[now->at].line; line <= source[now->body.end].line; ++line) {
      added += file.adds(line) ? 1 : 0;
    }
    if (added > most_added) main_edit = now;
    most_added = std::max(most_added, added);
  }
  if (main_edit == nullptr) return;
  into.ask("edit", theme::promises, changed_place(file, source, *main_edit),
           formatted("Every caller of {} gets this edit. For which input is it now slower or "
                     "different, and which test fails without it?",
                     main_edit->name));
}

void ask_of_whole(change& reviewed, const report& known, questionnaire& into) {
  const changed_file* largest = nullptr;
  for (const auto& file : known.files) {
    if (!is_product(file.role) || !changes_code(reviewed, file)) continue;
    if (largest == nullptr || file.added > largest->added) largest = &file;
  }
  if (largest == nullptr) return;
  ask_of_main_edit(reviewed, *largest, into);
  for (const auto& file : known.files) {
    if (file.role == role::benchmarks && file.status == "modified" &&
        changes_code(reviewed, file)) {
      into.ask(
          "both", theme::promises, file.first_place(),
          formatted("This benchmark changes together with {}. Do base and target still measure "
                    "the same work?",
                    largest->path));
    }
  }
  constexpr int many_lines = 300;
  if (largest->added > many_lines) {
    into.ask("size", theme::simplicity, largest->first_place(),
             formatted("{} gains {} lines. Which part gives the benefit, and could it ship alone?",
                       file_name_of(largest->path), largest->added));
  }
}
}  // namespace

void questionnaire::ask(const char* kind, theme about, place at, std::string text) {
  constexpr int most_of_a_kind = 3;
  if (m_asked[kind] == most_of_a_kind || !m_texts.insert(text).second) return;
  ++m_asked[kind];
  questions.push_back({about, std::move(at), std::move(text)});
}

std::vector<question> challenge(change& reviewed, const report& known,
                                const std::optional<compare::comparison>& race) {
  questionnaire asked;
  ask_of_removals(reviewed, asked);
  for (const auto& file : known.files) {
    if (file.role == role::generated || file.role == role::docs) continue;
    if (file.role == role::build) ask_of_build(reviewed, file, asked);
    if (file.role == role::benchmarks) ask_of_registrations(reviewed, file, asked);
    ask_of_declarations(reviewed, file, asked);
    ask_of_constructs(reviewed, file, asked);
  }
  ask_of_whole(reviewed, known, asked);
  if (race && !known.files.empty()) ask_of_race(*race, known.files[0].first_place(), asked);
  return std::move(asked.questions);
}
}  // namespace photofinish::review
