#pragma once

#include "race/gpu_load.hpp"
#include "support/process.hpp"

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace photofinish::race {
/// How the reason starts when other processes have kept a race from finishing.
inline constexpr std::string_view no_idle_gpu = "no idle GPU";

struct gpu_settings {
  std::optional<int> index;
  double patience = 30;     // seconds to wait for an idle GPU
  bool allow_busy = false;  // neither wait nor redo rounds
  /// The folder through which races on this machine's other GPUs take turns with this one, if any.
  std::string turns;
};

/// Picks the GPU, and keeps other processes' work out of the result.
class gpu_guard {
 public:
  /// Chooses among those in CUDA_VISIBLE_DEVICES, an idle one if there is any.
  /// @throws bad_input if the settings name a GPU that is not there.
  explicit gpu_guard(gpu_settings settings);

  /// Nothing on a machine without one, or where NVML cannot tell.
  std::optional<results::gpu_description> gpu() const;

  /// The idle ones of the chosen one's model. Call it before any of our processes has run.
  std::vector<results::gpu_description> idle_gpus(std::optional<std::size_t> most) const;

  /// While the result lives, the races that we take turns with time nothing by the CPU's clock, or
  /// do nothing at all if we need the host `alone`. Nothing if the deadline comes first.
  std::optional<descriptor> take_turn(bool alone, double deadline) const;

  /// Why other users of the GPU would go unnoticed; empty if they would not.
  const std::string& blind_spot() const { return m_blind_spot; }

  /// Shows a child the chosen GPU alone.
  environment_changes environment() const;
  bool allows_one_process_only() const;

  /// Call these while none of our processes runs.
  bool is_idle() const {
    return !is_guarding() || why_occupied(m_nvml, m_candidates.front().index).empty();
  }
  /// It may move to another GPU of the same model.
  /// @throws cannot_finish if none is idle in time.
  void wait_until_idle(double budget_end);

  /// Looks out for other processes for as long as it lives.
  class watch {
   public:
    /// `own_processes` is how many of ours use the GPU at once.
    watch(gpu_guard& guard, std::size_t own_processes);
    bool was_disturbed() const { return m_disturbed; }
    /// The same, without waiting for the next poll.
    bool look();
    /// The most of the GPU's memory, as a fraction, that one of several own processes has held.
    double largest_share() const { return m_largest_share; }
    /// A last look, once our own processes have gone.
    bool finish();

   private:
    void weigh_memory();

    gpu_guard* m_guard;
    std::size_t m_own_processes;
    std::mutex m_looking;
    std::vector<nvml::process> m_earlier;
    nvml::memory_use m_memory_before;
    std::atomic<double> m_largest_share = 0;
    std::atomic<bool> m_disturbed = false;
    std::jthread m_poller;
  };

 private:
  /// Empty if it is idle.
  std::string why_busy(const results::gpu_description& candidate) const;
  bool choose_idle();
  std::vector<nvml::process> processes() const;
  bool sees_stranger(std::size_t own_processes);
  bool is_guarding() const { return !m_candidates.empty() && !m_settings.allow_busy; }

  gpu_settings m_settings;
  nvml::library m_nvml;
  std::vector<results::gpu_description> m_candidates;  // the chosen one first
  std::string m_blind_spot;
  bool m_has_raced = false;
  bool m_recognises_our_processes = false;
};
}  // namespace photofinish::race
