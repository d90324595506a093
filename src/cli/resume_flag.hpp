#pragma once

#include "cli/pull_request_flags.hpp"

namespace photofinish::cli {
struct resume_options {
  struct given_flag {
    std::string name;
    std::function<void()> apply_again;
  };

  std::optional<std::string> folder;  // empty for the latest race; nothing without --resume
  std::vector<given_flag> others;
};

/// Call it last: it makes each of `flags` note its use.
std::shared_ptr<resume_options> add_resume_flag(flag_list& flags);

/// Lays the flags that were given over the saved race's request.
/// @throws bad_input for one that would make it another race.
compare::comparison resume(const resume_options& resuming, race_options& options,
                           const pull_request_options& for_pull_request);
}  // namespace photofinish::cli
