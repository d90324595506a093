#include "race/gpu_guard.hpp"

#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <mutex>

namespace photofinish::race {
namespace {
using results::gpu_description;

// A desktop's compositor stays under this.
constexpr unsigned most_idle_percent = 10;
// Creating a CUDA context takes twice this, so no process comes and goes unseen.
constexpr std::chrono::milliseconds poll_interval(50);

/// CUDA reads the list up to its first entry that names no GPU.
std::vector<gpu_description> visible_gpus(const std::vector<gpu_description>& all) {
  const char* const listed = std::getenv("CUDA_VISIBLE_DEVICES");
  if (listed == nullptr) return all;
  std::vector<gpu_description> visible;
  for (const auto& entry : split(listed, ',')) {
    const auto word = trimmed(entry);
    // CUDA numbers only the GPUs that this process may open.
    const auto position = static_cast<std::size_t>(parse_integer(word).value_or(-1));
    const auto found =
        position < all.size()
            ? all.begin() + static_cast<std::ptrdiff_t>(position)
            : std::ranges::find_if(
                  all,
                  [&](const auto& gpu) { return !word.empty() && gpu.uuid.starts_with(word); });
    if (found == all.end()) break;
    visible.push_back(*found);
  }
  return visible;
}
}  // namespace

gpu_guard::gpu_guard(gpu_settings settings)
    : m_settings(settings), m_candidates(visible_gpus(m_nvml.gpus())) {
  if (settings.index) {
    std::erase_if(m_candidates, [&](const auto& gpu) { return gpu.index != *settings.index; });
    if (m_candidates.empty()) {
      throw bad_input(
          formatted("--gpu {}: nvidia-smi lists no such GPU, or CUDA_VISIBLE_DEVICES "
                    "hides it",
                    *settings.index));
    }
  }
  choose_idle();

  m_blind_spot = m_nvml.problem();
  if (environment_variable("CUDA_VISIBLE_DEVICES").starts_with("MIG-")) {
    m_blind_spot = "it is a MIG instance";
  } else if (settings.allow_busy && !m_candidates.empty()) {
    m_blind_spot = "--allow-busy-gpu was given";
  } else if (!m_candidates.empty() && !m_nvml.compute_processes(m_candidates.front().index)) {
    m_blind_spot = "the driver does not list its processes";
  }
}

std::optional<gpu_description> gpu_guard::gpu() const {
  if (m_candidates.empty()) return std::nullopt;
  return m_candidates.front();
}

environment_changes gpu_guard::environment() const {
  if (m_candidates.empty()) return {};
  return {{"CUDA_VISIBLE_DEVICES", m_candidates.front().uuid}};
}

bool gpu_guard::allows_one_process_only() const {
  return !m_candidates.empty() && m_nvml.allows_one_process_only(m_candidates.front().index);
}

std::string gpu_guard::why_busy(const gpu_description& candidate) const {
  const auto processes = m_nvml.compute_processes(candidate.index).value_or(std::vector<pid_t>{});
  if (!processes.empty()) {
    return formatted("GPU {} is in use by process {}", candidate.index, processes.front());
  }
  // After a round, the load that the driver reports is still our own.
  const bool load_is_ours = m_has_raced && &candidate == m_candidates.data();
  const auto load = load_is_ours ? 0 : m_nvml.busy_percent(candidate.index);
  return load > most_idle_percent ? formatted("GPU {} is {}% busy", candidate.index, load) : "";
}

bool gpu_guard::choose_idle() {
  const auto idle = std::ranges::find_if(m_candidates, [&](const auto& candidate) {
    return (!m_has_raced || candidate.name == m_candidates.front().name) &&
           why_busy(candidate).empty();
  });
  if (idle == m_candidates.end()) return false;
  std::iter_swap(m_candidates.begin(), idle);
  return true;
}

void gpu_guard::wait_until_idle(double budget_end) {
  if (!is_guarding()) return;
  const double give_up = std::min(now() + m_settings.patience, budget_end);
  for (bool said = false; !choose_idle(); said = true) {
    const auto reason = why_busy(m_candidates.front());
    if (now() >= give_up) {
      throw cannot_finish(
          formatted("no idle GPU: {}. Wait longer with --gpu-wait, or race beside "
                    "it with --allow-busy-gpu.",
                    reason));
    }
    if (!said) progress::say("Waiting for an idle GPU: " + reason);
    sleep_until(std::min(now() + 0.1, give_up));
  }
  m_has_raced = true;
}

bool gpu_guard::sees_stranger(std::size_t own_processes) {
  const auto listed = [&] {
    return m_nvml.compute_processes(m_candidates.front().index).value_or(std::vector<pid_t>{});
  };
  auto unknown = listed();
  if (std::erase_if(unknown, descends_from_us) > 0) m_recognises_our_processes = true;
  if (unknown.empty()) return false;
  // One of ours that exited just now has no parent to know it by.
  const auto still = listed();
  std::erase_if(unknown, [&](pid_t process) { return std::ranges::count(still, process) == 0; });
  // In a container the driver may give the host's process ids, and then we can only count.
  return unknown.size() > (m_recognises_our_processes ? 0 : own_processes);
}

gpu_guard::watch::watch(gpu_guard& guard, std::size_t own_processes) : m_guard(&guard) {
  if (!guard.is_guarding()) return;
  m_poller = std::jthread([this, own_processes](const std::stop_token& stop) {
    std::mutex unshared;
    std::unique_lock lock(unshared);
    std::condition_variable_any alarm;
    while (!stop.stop_requested() && !m_disturbed) {
      m_disturbed = m_guard->sees_stranger(own_processes);
      alarm.wait_for(lock, stop, poll_interval, [] { return false; });
    }
  });
}

bool gpu_guard::watch::finish() {
  m_poller = {};
  return m_disturbed || (m_guard->is_guarding() && m_guard->sees_stranger(0));
}
}  // namespace photofinish::race
