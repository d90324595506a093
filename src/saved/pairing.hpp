#pragma once

#include "results/sides.hpp"
#include "support/files.hpp"

#include <map>
#include <string>
#include <vector>

namespace photofinish::saved {
using side_paths = results::per_side<std::vector<fs::path>>;

/// The files of each suite. Plain files form one suite; in folders, each file name is a suite.
/// @throws bad_input
std::map<std::string, side_paths> pair_files(const side_paths& given);
}  // namespace photofinish::saved
