#pragma once

#include <nvbench/launch.cuh>

namespace nvbench::detail {
/// Marks out the timed region. Launchers tagged `timer` receive it.
struct region_timer {
  virtual void start() = 0;
  virtual void stop() = 0;

 protected:
  ~region_timer() = default;
};

/// A launcher with its type erased, so that a benchmark compiles none of the measuring code.
/// Calling it starts and stops the timer once.
struct launcher_ref {
  void* object;
  void (*call)(void* object, launch& where, region_timer& timer);

  template <typename Callable>
  static launcher_ref to(Callable& callable) {
    return {&callable, [](void* erased, launch& where, region_timer& timer) {
              (*static_cast<Callable*>(erased))(where, timer);
            }};
  }

  void operator()(launch& where, region_timer& timer) const { call(object, where, timer); }
};
}  // namespace nvbench::detail
