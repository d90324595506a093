#include "support/text.hpp"
#include "transfer/job/transport.hpp"

#include <dlfcn.h>

namespace photofinish::transfer {
namespace {
/// Open MPI and MPICH both have this query, but only some builds do, and the library that runs
/// need not be the one that we were built with.
bool mpi_is_cuda_aware() {
  const auto query = reinterpret_cast<int (*)()>(::dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
  return query != nullptr && query() != 0;
}

std::string mpi_library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  return printable({text.data(), std::strcspn(text.data(), ",\n")});
}
}  // namespace

transport connect_over_mpi(job& ranks) {
  return {.link = std::make_unique<mpi_channel>(MPI_COMM_WORLD, ranks.next(), ranks.previous()),
          .library = mpi_library(),
          .takes_gpu_memory = mpi_is_cuda_aware()};
}
}  // namespace photofinish::transfer
