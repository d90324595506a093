#pragma once

#include "review/gather/change.hpp"

namespace photofinish::review {
/// The contributor guide, then the AGENTS.md of each folder above a changed file. They are base's,
/// where it has them, since a change does not write the rules that it is read by.
std::vector<guide> guides_for(const change& reviewed);
}  // namespace photofinish::review
