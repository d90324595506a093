#pragma once

#include "ab/builds.hpp"
#include "workspace/cmake_model.hpp"

/// Turning a suite whose `executable` is a glob into a suite for each program. A program that
/// another suite names, outright or by an earlier glob, stays that suite's.
namespace photofinish::ab {
/// For the programs that the target will build. A glob that matches none of CMake's stays.
suite_list expanded_by_cmake(const suite_list& suites, const workspace::side_folder& target,
                             const workspace::cmake_model& model);

/// For the programs that either side has built. `configured` is the whole configuration's suites.
/// @throws cannot_finish if a glob matches nothing.
suite_list expanded_from_files(const suite_list& suites, const suite_list& configured,
                               const builds& places);

/// The file names of the programs that CMake makes for a glob on base, but not on the target.
std::vector<std::string> dropped_by_target(const workspace::suite_config& suite,
                                           const builds& places);
}  // namespace photofinish::ab
