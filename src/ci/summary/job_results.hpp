#pragma once

#include "ci/matrix/plan.hpp"
#include "ci/summary/github_jobs.hpp"

namespace photofinish::ci {
struct job_result : github_job {
  std::uint64_t cache_hits = 0;
  std::uint64_t cache_requests = 0;
};

struct run_results {
  std::vector<job_result> of_matrix;  // one for each job of the plan, under its full name
  std::vector<job_result> outside;
};

/// Joins the plan with GitHub's list, and with the folder of results if one is named.
/// @throws bad_input
run_results join_results(const plan& planned, const std::vector<github_job>& listed,
                         const std::string& folder);
}  // namespace photofinish::ci
