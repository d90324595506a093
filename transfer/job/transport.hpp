#pragma once

#include "transfer/job/job.hpp"

#include <array>

namespace photofinish::transfer {
enum class transport_kind { mpi, ucx };
inline constexpr std::array transport_names{"mpi", "ucx"};

/// The channel to the next rank and from the previous one.
struct transport {
  std::unique_ptr<channel> link;
  std::string library;  // with its version
  bool takes_gpu_memory = false;
};

/// Every rank calls one of these, after choosing its GPU.
transport connect_over_mpi(job& ranks);

/// MPI carries only the workers' addresses.
transport connect_over_ucx(job& ranks);
}  // namespace photofinish::transfer
