#include "string_search/dispatch.cuh"

namespace photofinish::search {
void find_matches(const strings_view& strings, const pending_targets& targets,
                  const raw_columns& out, cudaStream_t stream) {
  find_matches_with<tuning::string_search_policies>(strings, targets, out, stream);
}
}  // namespace photofinish::search
