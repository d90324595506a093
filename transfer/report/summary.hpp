#pragma once

#include "transfer/report/findings.hpp"
#include "transfer/report/link_model.hpp"

/// The job's figures. A phase lasts until its slowest rank is done, and rates are in the raw bytes
/// of the rank that sends most, in one direction, so that they compare with a link's speed.
namespace photofinish::transfer {
constexpr phase phase_of(schedule how) {
  return how == schedule::serial ? phase::serial : phase::pipelined;
}

double busiest_raw_bytes(const findings& found);

/// One for each measured run.
std::vector<double> job_seconds(const findings& found, const trial& of, phase which);

/// The same over every trial that did not fail, for the phases that they share.
std::vector<double> pooled_seconds(const findings& found, phase which);

double median_job_seconds(const findings& found, const trial& of, phase which);

/// Raw bytes over wire bytes, of all ranks. Nothing for an empty input.
std::optional<double> compression_ratio(const findings& found, const trial& of);

/// Lanes that have a core each finish together, but those that share a GPU in turn.
std::size_t segments_finished_at_once(const findings& found, const trial& of);

link_model model_of(const findings& found, const trial& of);

/// Raw time over compressed time, of geometric means.
struct speed_up {
  struct bounds {
    double low;
    double high;
  };

  double value = 1;
  /// All of a job's intervals hold together with 95% confidence, so the winner's does though it was
  /// picked. None from one run.
  std::optional<bounds> interval;
};
speed_up speed_up_of(const findings& found, const trial& of, schedule how);

/// False if it failed, or compressed nothing: the input is empty, or every column went raw.
bool contends(const findings& found, const trial& of);

struct contender {
  const trial* of;
  schedule how;
  speed_up gain;
};

/// Every trial that contends, both ways, the fastest first. But those that surely beat raw come
/// before those that only may, and any that do not shrink the data come last.
std::vector<contender> ranking(const findings& found);

/// For each algorithm, and the choice by column, the trial that pays up to the fastest link.
std::vector<const trial*> widest_paying(const findings& found);

enum class verdict { compress, send_raw, unresolved, nothing_sent, wrong_output };
inline constexpr std::array verdict_names{"compress", "send_raw", "unresolved", "nothing_sent",
                                          "wrong_output"};
verdict verdict_of(const findings& found);
}  // namespace photofinish::transfer
