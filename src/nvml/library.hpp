#pragma once

#include "results/run.hpp"

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace photofinish::nvml {
struct process {
  pid_t id = 0;
  std::uint64_t bytes = 0;  // 0 if the driver will not say
};

struct memory_use {
  std::uint64_t total = 0;
  std::uint64_t used = 0;
};

/// Whatever the driver will not say is zero or empty.
struct clock_state {
  unsigned megahertz = 0;  // of the multiprocessors
  unsigned highest_megahertz = 0;
  std::vector<std::string> held_down_by;  // "heat", say
  bool is_set_by_user = false;
  std::optional<bool> is_persistent;
};

/// NVIDIA's management library, loaded at run time. GPUs go by its index, as in nvidia-smi.
class library {
 public:
  /// With no driver it lists no GPUs, and `problem` is empty.
  library();
  library(const library&) = delete;
  library& operator=(const library&) = delete;
  ~library();

  /// Why a driver that is installed does not answer.
  const std::string& problem() const { return m_problem; }
  const std::vector<results::gpu_description>& gpus() const { return m_gpus; }

  /// Those with a CUDA context. In a container, the ids may be the host's. Nothing if the driver
  /// will not say.
  std::optional<std::vector<process>> compute_processes(int gpu) const;

  /// In bytes, without what the driver reserves for itself. Zeros if it will not say.
  memory_use memory(int gpu) const;
  bool drives_a_display(int gpu) const;

  /// Over the driver's latest sample, which is up to a second old. 0 if it will not say.
  unsigned busy_percent(int gpu) const;

  bool allows_one_process_only(int gpu) const;
  /// 90 for 9.0, and 0 if it will not say.
  int compute_capability(int gpu) const;
  clock_state clocks(int gpu) const;

  /// These find a GPU by its PCI address. They need root, and outlive the process.
  /// @throws cannot_finish naming the cause.
  void set_persistence_mode(const std::string& address, bool enabled) const;
  /// To that many MHz, or else to the clock that the GPU can keep up at its rated power.
  void lock_clocks(const std::string& address, std::optional<unsigned> megahertz) const;
  void unlock_clocks(const std::string& address) const;

 private:
  template <typename... Arguments>
  void change(const std::string& address, const char* function, Arguments... arguments) const;
  template <typename... Arguments>
  int call(const char* function, Arguments... arguments) const;
  template <typename... Arguments>
  std::string text_from(const char* function, Arguments... arguments) const;
  void* handle_of(int gpu) const;

  void* m_library;
  std::string m_problem;
  std::vector<results::gpu_description> m_gpus;
};
}  // namespace photofinish::nvml
