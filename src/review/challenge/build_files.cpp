#include "review/challenge/challenge.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace photofinish::review {
void ask_of_build(change& reviewed, const changed_file& file, questionnaire& into) {
  const auto* text =
      file.is_binary || is_python(file.path) ? nullptr : reviewed.head.text_of(file.path);
  int number = 0;
  for (const auto& line : split(text == nullptr ? "" : *text, '\n')) {
    if (!file.adds(++number) || trimmed(line).starts_with('#')) continue;
    const auto lower = lower_case(line);
    const auto ask = [&](word_list signs, theme about, const char* question) {
      if (!contains_any(lower, signs)) return;
      into.ask(question, about, {file.path, number},
               formatted("The build now has '{}'. {}", shortened(trimmed(line), 70), question));
    };
    ask({"find_package(", "fetchcontent_declare(", "cpmaddpackage("}, theme::simplicity,
        "Is the dependency worth what it costs those who build offline, or package this?");
    ask({"cmake_minimum_required", "_standard ", "cuda_architectures", "requires-python"},
        theme::breakage, "Which toolchains or GPUs that work today are left out?");
    ask({"fast_math", "fast-math", "-ftz", "-prec-div", "-maxrregcount"}, theme::promises,
        "It applies to every kernel of the target. Which others change in speed or in results?");
    ask({"continue-on-error", "|| true", "-wno-"}, theme::promises,
        "Which failure does this hide, now and later?");
  }
}
}  // namespace photofinish::review
