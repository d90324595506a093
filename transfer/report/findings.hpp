#pragma once

#include "transfer/inputs/packing.hpp"
#include "transfer/memory/workplace.hpp"
#include "transfer/report/critical_paths.hpp"

/// What a job measured.
namespace photofinish::transfer {
/// In running order. `overlap` is compress and decompress at once, with no link. `serial` is the
/// sum of three others.
enum class phase { pack, raw, compress, send, decompress, overlap, pipelined, serial };
inline constexpr std::array phase_names{"pack",       "raw",     "compress",  "send",
                                        "decompress", "overlap", "pipelined", "serial"};

/// Seconds for one exchange.
struct run_times {
  std::array<double, phase_names.size()> seconds{};

  double& operator[](phase which) { return seconds[static_cast<std::size_t>(which)]; }
  double operator[](phase which) const { return seconds[static_cast<std::size_t>(which)]; }
  void sum_serial() {
    (*this)[phase::serial] =
        (*this)[phase::compress] + (*this)[phase::send] + (*this)[phase::decompress];
  }
};

/// One way to compress.
struct candidate {
  algorithm kind = algorithm::none;  // none: each buffer has the codec that suits it
  std::size_t chunk_bytes = 0;

  bool is_per_column() const { return kind == algorithm::none; }
};

struct rank_trial {
  std::vector<run_times> runs;  // warm-ups first
  std::uint64_t wire_bytes = 0;
  std::uint64_t segments = 0;
  std::vector<codec> codecs;  // of each buffer
};

struct trial {
  candidate tried;
  std::vector<rank_trial> ranks;
  std::string failure;  // wrong bytes arrived; it then has no figures
  std::size_t lanes = 1;
  std::vector<std::vector<pipeline_path>> paths;  // of each measured exchange, over all ranks
  /// The break-even speeds that pacing found.
  std::optional<double> paced_serial;
  std::optional<double> paced_pipelined;
};

struct input_counts {
  std::uint64_t raw_bytes = 0;
  std::uint64_t columns = 0;
  std::uint64_t rows = 0;
  std::uint64_t nulls = 0;
  std::array<std::uint64_t, leaf_role_names.size()> bytes_by_role{};
};

inline constexpr const char* host_route = "host memory";
inline constexpr const char* direct_route = "GPU memory directly";
inline constexpr const char* staged_route = "through pinned memory";

struct rank_facts {
  std::string host;
  std::optional<gpu_facts> gpu;
  std::string library;
  std::string route;
  std::string source;
  input_counts counts;
  std::vector<std::string> buffer_names;
};

struct findings {
  std::vector<rank_facts> ranks;
  std::vector<trial> trials;
  processor on = processor::cpu;
  std::string transport;
  std::string allocator;
  packing_mode packing = packing_mode::table;
  codec settings;  // as in `request`
  std::optional<int> element_bytes;
  std::size_t segment_bytes = 0;
  std::optional<double> link_rate;  // if paced
  std::size_t warm_ups = 0;
  std::size_t runs = 0;
  std::size_t exchanges = 1;
  bool checked_break_even = false;
  std::vector<std::string> notes;
};
}  // namespace photofinish::transfer
