// Preloaded into the ranks, it spoils one message of one rank as it passes to MPI or UCX:
// FAULT="RANK MESSAGE flip|kill|freeze", counting messages from 1. It also says when MPI starts.
#include <dlfcn.h>
#include <mpi.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {
const void* perhaps_spoiled(const void* data, std::size_t bytes) {
  static long messages = 0;
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  char* rest = std::getenv("FAULT");
  if (rest == nullptr || std::strtol(rest, &rest, 10) != rank) return data;
  if (std::strtol(rest, &rest, 10) != ++messages) return data;
  if (std::strcmp(rest, " kill") == 0) std::raise(SIGKILL);
  if (std::strcmp(rest, " freeze") == 0) std::raise(SIGSTOP);
  // A copy, so that only the wire is at fault.
  static auto* const copy = static_cast<char*>(std::malloc(bytes));
  std::memcpy(copy, data, bytes);
  copy[bytes / 2] ^= 1;
  return copy;
}
}  // namespace

extern "C" int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  std::fputs("MPI_Init_thread is called\n", stderr);
  return PMPI_Init_thread(argc, argv, required, provided);
}

extern "C" int MPI_Isend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,
                         MPI_Comm comm, MPI_Request* request) {
  return PMPI_Isend(perhaps_spoiled(buf, count), count, datatype, dest, tag, comm, request);
}

extern "C" void* ucp_tag_send_nbx(void* peer, const void* data, std::size_t bytes,
                                  unsigned long tag, const void* options) {
  const auto real = reinterpret_cast<decltype(&ucp_tag_send_nbx)>(::dlsym(RTLD_NEXT, __func__));
  return real(peer, perhaps_spoiled(data, bytes), bytes, tag, options);
}
