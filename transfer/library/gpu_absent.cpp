// Takes the place of gpu/ in a build without nvCOMP.
#include "backends.hpp"

#include <photofinish/transfer/channel.hpp>

namespace photofinish::transfer {
std::string gpu::why_absent() {
  return "this build has no GPU codecs: install the CUDA toolkit and nvCOMP 5 (PyPI's "
         "nvidia-libnvcomp-cu13 or conda-forge's libnvcomp-dev) and build again, as `make "
         "transfer` does";
}

std::pmr::memory_resource& gpu::plain_memory() { throw std::invalid_argument(why_absent()); }

std::unique_ptr<encoder> gpu::make_encoder(const codec&, std::size_t, std::pmr::memory_resource&) {
  throw std::invalid_argument(why_absent());
}

std::unique_ptr<joint_decoder> gpu::make_decoder(const codec&, std::size_t, std::size_t,
                                                 std::pmr::memory_resource&) {
  throw std::invalid_argument(why_absent());
}

std::unique_ptr<channel> through_pinned_memory(channel&) {
  throw std::invalid_argument(gpu::why_absent());
}
}  // namespace photofinish::transfer
