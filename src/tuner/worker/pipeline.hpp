#pragma once

#include "tuner/worker/attempt.hpp"

#include <deque>
#include <set>

namespace photofinish::tuner {
/// Takes looks on one GPU, in flights of a few processes. Starting and ending a process costs more
/// than its measuring, so a flight's processes create their contexts together, while the flight
/// before exits. Only one of them ever has work on the GPU, and meanwhile the next flight loads the
/// driver, which leaves the GPU alone.
class pipeline {
 public:
  /// `guard` outlives it.
  pipeline(race::gpu_guard& guard, std::size_t flight_size)
      : m_guard(&guard), m_flight_size(flight_size) {}

  void add(look_order ordered, std::function<void(const look&)> deliver);
  bool is_empty() const { return m_queue.empty(); }
  bool wants_more() const { return m_queue.size() < 2 * m_flight_size; }

  /// Measures the next flight. `refill` may add to the queue.
  /// @throws cannot_finish if the GPU is not idle, or not of the model that was ordered.
  void advance(const std::function<void()>& refill);

  /// Leaves none of our processes on the GPU.
  void settle();

 private:
  struct entry {
    std::shared_ptr<attempt> taken;
    std::function<void(const look&)> deliver;
  };
  using flight = std::vector<std::shared_ptr<attempt>>;

  flight flight_from(std::size_t first) const;
  void load_drivers(const flight& members) const;
  void take_gpu(const look_order& ordered);
  /// False if another process disturbed it.
  bool measure(const flight& members, bool is_watched);

  race::gpu_guard* m_guard;
  std::size_t m_flight_size;
  std::deque<entry> m_queue;
  flight m_exiting;
  std::set<std::string> m_notes;
  int m_redone_in_a_row = 0;
};
}  // namespace photofinish::tuner
