#pragma once

#include "ab/change.hpp"

namespace photofinish::ab {
/// Fetches the pull request that `asked` names, and merges base into it if it is behind. Neither
/// the user's repository nor any remote is written to.
/// @throws bad_input, or cannot_finish if it cannot be fetched or merged.
change find_pull_request(const request& asked, const repo::repository& user,
                         const repo::checkout& store);
}  // namespace photofinish::ab
