#pragma once

#include "transfer/measure/cargo.hpp"
#include "transfer/measure/request.hpp"
#include "transfer/memory/memory_trace.hpp"
#include "transfer/report/findings.hpp"

namespace photofinish::transfer {
struct processor_choice {
  std::optional<gpu_facts> gpu;  // only if every rank uses one
  std::string why_no_gpu;        // empty if the user asked for the CPU

  processor on() const { return gpu ? processor::gpu : processor::cpu; }
};

/// Starts this rank's GPU, and only then MPI. Where it finds no CUDA context, Open MPI 5 gives up
/// CUDA IPC for good, and copies GPU memory 32 KiB at a time through the host.
job start_job(const request& asked);

/// Every rank calls it.
processor_choice choose_processor(job& ranks, const request& asked);

/// All that a rank sets up before anything is timed. Every rank makes one.
struct station {
  station(job& ranks, const request& asked, const processor_choice& chosen);

  /// Unpaced.
  channel& link() const { return staging ? *staging : *connection.link; }

  // The transport may have registered the buffers' memory, so it goes before they do.
  std::unique_ptr<workplace> place;
  std::unique_ptr<traced_memory> memory;
  std::size_t matched_files = 0;
  input_table table;
  std::unique_ptr<cargo> load;
  transport connection;
  std::unique_ptr<channel> staging;
  std::size_t ranks_on_gpu = 0;
};

/// The findings of a job that has measured nothing yet. Every rank calls it.
findings describe_job(job& ranks, const request& asked, const processor_choice& chosen,
                      const station& here);
}  // namespace photofinish::transfer
