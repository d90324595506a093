#pragma once

#include "dispatch/batch.hpp"
#include "tuner/request.hpp"
#include "tuner/worker/mailbox.hpp"
#include "tuner/worker/orders.hpp"

#include <future>
#include <set>

namespace photofinish::tuner {
/// The workers that run programs for us: as Slurm jobs if the request says so, else one on each of
/// several GPUs, else a single one. They end with this object.
class crew {
 public:
  using ticket = std::string;

  crew(const request& asked, const std::vector<results::gpu_description>& gpus,
       const fs::path& folder);
  crew(const crew&) = delete;
  crew& operator=(const crew&) = delete;
  ~crew();

  std::size_t size() const { return m_size; }

  ticket send(const order& ordered);
  /// The answers that have come since the last call.
  /// @throws cannot_finish if no worker is left.
  std::map<ticket, answer> collect();
  /// Takes back the orders that no worker has claimed.
  std::vector<ticket> withdraw();
  void pause() const { sleep_until(now() + m_poll_seconds); }

  /// Sends one order and waits. Answers to earlier ones are thrown away.
  /// @throws bad_input for an objection; out_of_budget.
  template <typename Answer>
  Answer ask(const order& ordered, double deadline) {
    return std::get<Answer>(await(send(ordered), deadline));
  }

 private:
  answer await(const ticket& sent, double deadline);
  void dispatch_workers(const request& asked, const std::vector<results::gpu_description>& gpus);
  void requeue_lost_orders(const dispatch::batch& workers) const;
  std::vector<std::string> worker_arguments(const fs::path& own) const;

  mailbox m_mailbox;
  std::size_t m_size;
  double m_poll_seconds;
  std::size_t m_sent = 0;
  std::set<ticket> m_open;
  std::optional<child_process> m_only_worker;
  std::atomic<bool> m_is_dismissed = false;
  std::future<void> m_dispatcher;
};
}  // namespace photofinish::tuner
