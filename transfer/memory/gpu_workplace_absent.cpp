// Takes the place of this folder's gpu_ files in a build without nvCOMP.
#include "transfer/memory/workplace.hpp"

namespace photofinish::transfer {
gpu_choice choose_gpu(int /*local_rank*/) {
  return {.why_none = why_unavailable(algorithm::none, processor::gpu)};
}

std::unique_ptr<workplace> gpu_workplace(const gpu_request& /*request*/) {
  throw std::invalid_argument(choose_gpu(0).why_none);
}
}  // namespace photofinish::transfer
