#pragma once

#include "race/race.hpp"

#include <map>
#include <string>

namespace photofinish::ab {
/// By suite.
using program_digests = std::map<std::string, results::per_side<std::string>>;

/// Of each program, with the libraries that it links and the other side does not. A script counts
/// for its own text only.
program_digests digests_of(const std::vector<race::entry>& entries);

std::string one_digest_of(const program_digests& programs);
}  // namespace photofinish::ab
