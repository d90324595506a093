#include "race/gpu_guard.hpp"

#include "race/gpu_load.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace photofinish::race {
namespace {
using results::gpu_description;

// Creating a CUDA context takes twice this, so no process comes and goes unseen.
constexpr std::chrono::milliseconds poll_interval(50);

std::optional<descriptor> locked(const fs::path& path, int kind, double deadline) {
  descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (file.get() < 0) throw_errno("cannot open " + path.string());
  while (::flock(file.get(), kind | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) throw_errno("cannot lock " + path.string());
    if (now() >= deadline) return std::nullopt;
    sleep_until(now() + 0.02);
  }
  return file;
}
}  // namespace

gpu_guard::gpu_guard(gpu_settings settings)
    : m_settings(settings), m_candidates(visible_gpus(m_nvml)) {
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

std::vector<gpu_description> gpu_guard::idle_gpus(std::optional<std::size_t> most) const {
  auto idle = m_candidates;
  std::erase_if(idle, [&](const auto& candidate) {
    return candidate.name != m_candidates.front().name || !why_busy(candidate).empty();
  });
  if (most && idle.size() > *most) idle.resize(*most);
  return idle;
}

std::optional<descriptor> gpu_guard::take_turn(bool alone, double deadline) const {
  if (m_settings.turns.empty()) return descriptor();
  const fs::path folder = m_settings.turns;
  // Whoever waits for the host holds the door, or the others' overlapping rounds would starve it.
  const auto door = locked(folder / "door.lock", LOCK_EX, deadline);
  return door ? locked(folder / "host.lock", alone ? LOCK_EX : LOCK_SH, deadline) : std::nullopt;
}

environment_changes gpu_guard::environment() const {
  if (m_candidates.empty()) return {};
  return {{"CUDA_VISIBLE_DEVICES", m_candidates.front().uuid}};
}

bool gpu_guard::allows_one_process_only() const {
  return !m_candidates.empty() && m_nvml.allows_one_process_only(m_candidates.front().index);
}

std::string gpu_guard::why_busy(const gpu_description& candidate) const {
  // After a round, the load that the driver reports is still our own.
  const bool load_is_ours = m_has_raced && &candidate == m_candidates.data();
  return (load_is_ours ? why_occupied : photofinish::race::why_busy)(m_nvml, candidate.index);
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

std::vector<nvml::process> gpu_guard::processes() const {
  return m_nvml.compute_processes(m_candidates.front().index)
      .value_or(std::vector<nvml::process>{});
}

bool gpu_guard::sees_stranger(std::size_t own_processes) {
  auto unknown = processes();
  if (std::erase_if(unknown, [](const auto& one) { return descends_from_us(one.id); }) > 0) {
    m_recognises_our_processes = true;
  }
  if (unknown.empty()) return false;
  // One of ours that exited just now has no parent to know it by.
  const auto still = processes();
  std::erase_if(unknown, [&](const auto& one) {
    return std::ranges::count(still, one.id, &nvml::process::id) == 0;
  });
  // In a container the driver may give the host's process ids, and then we can only count.
  return unknown.size() > (m_recognises_our_processes ? 0 : own_processes);
}

gpu_guard::watch::watch(gpu_guard& guard, std::size_t own_processes)
    : m_guard(&guard), m_own_processes(own_processes) {
  if (guard.m_candidates.empty()) return;
  m_earlier = guard.processes();
  m_memory_before = guard.m_nvml.memory(guard.m_candidates.front().index);
  m_poller = std::jthread([this](const std::stop_token& stop) {
    std::mutex unshared;
    std::unique_lock lock(unshared);
    std::condition_variable_any alarm;
    while (!stop.stop_requested() && !m_disturbed) {
      if (!look() && m_own_processes > 1) weigh_memory();
      alarm.wait_for(lock, stop, poll_interval, [] { return false; });
    }
  });
}

bool gpu_guard::watch::look() {
  const std::scoped_lock lock(m_looking);
  if (m_guard->is_guarding() && m_guard->sees_stranger(m_own_processes)) m_disturbed = true;
  return m_disturbed;
}

void gpu_guard::watch::weigh_memory() {
  if (m_memory_before.total == 0) return;
  std::uint64_t held = 0;
  for (const auto& one : m_guard->processes()) {
    if (std::ranges::count(m_earlier, one.id, &nvml::process::id) == 0) {
      held = std::max(held, one.bytes);
    }
  }
  // In a container the driver may give no figure for a process, but it does for the whole GPU.
  if (held == 0) {
    const auto used = m_guard->m_nvml.memory(m_guard->m_candidates.front().index).used;
    held = (used - std::min(used, m_memory_before.used)) / m_own_processes;
  }
  m_largest_share =
      std::max(m_largest_share.load(),
               static_cast<double>(held) / static_cast<double>(m_memory_before.total));
}

bool gpu_guard::watch::finish() {
  m_poller = {};
  if (m_disturbed || !m_guard->is_guarding()) return m_disturbed;
  if (m_guard->sees_stranger(0)) return true;
  return m_guard->processes().empty() &&
         !why_occupied(m_guard->m_nvml, m_guard->m_candidates.front().index).empty();
}
}  // namespace photofinish::race
