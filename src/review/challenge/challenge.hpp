#pragma once

#include "compare/comparison.hpp"
#include "review/gather/change.hpp"

namespace photofinish::review {
/// Keeps a few questions of each kind, so that a sweeping change does not drown the rest.
class questionnaire {
 public:
  void ask(const char* kind, theme about, place at, std::string text);
  std::vector<question> questions;

 private:
  std::map<std::string_view, int> m_asked;
  std::set<std::string> m_texts;
};

/// What this change takes for granted, could do without, breaks and trades away.
/// It needs the report's `files`.
std::vector<question> challenge(change& reviewed, const report& known,
                                const std::optional<compare::comparison>& race);

/// The parts of that: by the constructs that lines gain and lose, by the declarations that differ,
/// by the benchmarks' registrations, and by the lines of build files.
void ask_of_constructs(change& reviewed, const changed_file& file, questionnaire& into);
void ask_of_declarations(change& reviewed, const changed_file& file, questionnaire& into);
void ask_of_registrations(change& reviewed, const changed_file& file, questionnaire& into);
void ask_of_build(change& reviewed, const changed_file& file, questionnaire& into);
}  // namespace photofinish::review
