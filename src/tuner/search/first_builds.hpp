#pragma once

#include "tuner/request.hpp"
#include "tuner/variants/workshop.hpp"

namespace photofinish::tuner {
/// The builds of the search's opening variants, which need not wait for base.
using first_builds = std::vector<std::pair<variant, running_build>>;

/// How many builds may run at once, if programs are meanwhile timed on a GPU or if not.
std::size_t jobs_for(const request& asked, bool is_timed_on_gpu);

/// After this many seconds, a variant's build has failed.
double build_timeout(const built_program& base);

/// Up to `count`, of which the header's own values may be half.
std::vector<variant> opening_variants(const request& asked, const tune::space& variants,
                                      std::string_view header, int sm, std::size_t count);
}  // namespace photofinish::tuner
