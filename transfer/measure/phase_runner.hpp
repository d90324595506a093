#pragma once

#include "transfer/measure/cargo.hpp"
#include "transfer/report/findings.hpp"

namespace photofinish::transfer {
/// Times the phases of an exchange, with every rank in step, and verifies what arrives.
class phase_runner {
 public:
  phase_runner(job& ranks, cargo& load, exchange& raw, exchange& compressed)
      : m_ranks(&ranks), m_cargo(&load), m_raw(&raw), m_compressed(&compressed) {}

  /// This rank's mean times over `exchanges` passes through the phases. Every rank calls it.
  run_times run(std::span<const phase> phases, channel& link, std::size_t exchanges);

  /// The first wrong bytes that any rank has seen, as every rank knows after a run.
  const std::string& failure() const { return m_failure; }

  /// This rank's, of each `compress` phase so far.
  const std::vector<std::vector<sent_segment>>& timelines() const { return m_timelines; }

 private:
  double time(phase which, channel& link);
  void perform(phase which, channel& link);
  void note_failure(phase which, const std::string& what);

  job* m_ranks;
  cargo* m_cargo;
  exchange* m_raw;
  exchange* m_compressed;
  std::string m_failure;
  std::vector<std::vector<sent_segment>> m_timelines;
};
}  // namespace photofinish::transfer
