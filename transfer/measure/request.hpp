#pragma once

#include "transfer/inputs/packing.hpp"
#include "transfer/job/transport.hpp"
#include "transfer/memory/workplace.hpp"

namespace photofinish::transfer {
/// What the user asks to have measured.
struct request {
  std::vector<std::string> file_patterns;
  std::vector<std::string> synthetic_kinds;
  std::size_t synthetic_bytes = std::size_t{256} << 20;
  std::uint64_t seed = 1;
  packing_mode packing = packing_mode::table;

  std::vector<algorithm> algorithms;  // if empty: all that there are, or the usual one
  bool wants_all_algorithms = false;
  std::vector<std::size_t> chunk_sizes{codec{}.chunk_bytes};
  codec settings;                       // but for the algorithm, the chunk size and the element
  std::optional<int> element_bytes;     // else each buffer's own
  std::vector<std::string> tuned_keys;  // those of -K that only one codec takes
  std::size_t segment_bytes = 0;
  std::size_t lanes = 0;

  std::optional<processor> device;
  std::optional<allocator_kind> allocator;
  std::optional<std::string> trace_prefix;

  transport_kind transport = transport_kind::mpi;
  bool forces_staging = false;
  std::optional<double> link_rate;
  double timeout = 60;
  bool logs_steps = false;

  std::size_t runs = 5;
  std::size_t warm_ups = 1;
  std::size_t exchanges = 1;
  bool checks_break_even = false;

  std::optional<std::string> trace_path(int rank) const {
    if (!trace_prefix) return std::nullopt;
    return *trace_prefix + std::to_string(rank) + ".csv";
  }
};
}  // namespace photofinish::transfer
