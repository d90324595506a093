#pragma once

#include <photofinish/transfer/mpi_channel.hpp>

#include <cstring>
#include <functional>
#include <vector>

namespace photofinish::transfer {
enum class exit_code { finished = 0, wrong_output = 1, bad_input = 2, could_not_finish = 3 };
exit_code exit_code_for(const std::exception& error);

/// Every rank has it, with the same message, so the job can end in good order.
struct agreed_failure : std::runtime_error {
  agreed_failure(const std::string& message, exit_code status)
      : std::runtime_error(message), code(status) {}
  exit_code code;
};

/// This rank's number among those on its host, if the launcher tells it before MPI starts.
std::optional<int> launched_local_rank();

/// A line on standard error, with the time since the first, so that slow can be told from stuck.
void log_step(const std::string& doing);

/// The ranks that MPI started, in a ring. No wait for another rank outlasts the timeout.
class job {
 public:
  job(double timeout_seconds, bool logs_steps);
  job(const job&) = delete;
  job& operator=(const job&) = delete;
  ~job();

  int rank() const { return m_rank; }
  int size() const { return m_size; }
  int next() const { return (m_rank + 1) % m_size; }
  int previous() const { return (m_rank + m_size - 1) % m_size; }

  /// What an error says that this rank was doing. It completes "while ...".
  void set_activity(const std::string& doing);

  /// A paced link keeps ranks waiting for longer, and rightly.
  void allow_extra_seconds(double seconds) { m_extra_seconds = seconds; }
  double timeout() const { return m_timeout + m_extra_seconds; }

  /// For a transport that must be polled, or its peer cannot finish.
  void while_waiting(std::function<void()> poll) { m_poll = std::move(poll); }

  void barrier();

  /// Each rank's, on every rank.
  std::vector<std::string> gather(const std::string& own);

  template <typename Plain>
  std::vector<std::vector<Plain>> gather(const std::vector<Plain>& own) {
    static_assert(std::is_trivially_copyable_v<Plain>);
    std::vector<std::vector<Plain>> all;
    for (const auto& bytes : gather(
             std::string(reinterpret_cast<const char*>(own.data()), own.size() * sizeof(Plain)))) {
      auto& items = all.emplace_back(bytes.size() / sizeof(Plain));
      if (!items.empty()) std::memcpy(static_cast<void*>(items.data()), bytes.data(), bytes.size());
    }
    return all;
  }

  /// Runs a step that involves no other rank.
  /// @throws agreed_failure if it failed on any.
  void agree_on(const std::function<void()>& step);

  /// For a failure that the others cannot be told of. It ends them all.
  [[noreturn]] void abort(const std::exception& error) const;

 private:
  void wait_for(MPI_Request& request);

  int m_rank = 0;
  int m_size = 1;
  double m_timeout;
  bool m_logs_steps;
  double m_extra_seconds = 0;
  std::string m_activity;
  std::function<void()> m_poll;
};
}  // namespace photofinish::transfer
