#include "transfer/job/job.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/process.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "support/units.hpp"
#include "support/wait.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <numeric>
#include <thread>

namespace photofinish::transfer {
namespace {
// A signal handler can format nothing, so its message is kept ready.
std::array<char, 512> words_when_stopped{};

void end_by_signal(int number) {
  const char* const words = number == SIGALRM
                                ? "error: MPI timed out while starting or ending; a rank is lost\n"
                                : words_when_stopped.data();
  [[maybe_unused]] const auto written = ::write(STDERR_FILENO, words, std::strlen(words));
  ::_exit(static_cast<int>(exit_code::could_not_finish));
}

/// MPI_Init and MPI_Finalize wait for every rank, and cannot be polled.
void with_alarm(double seconds, const std::function<void()>& wait) {
  constexpr double slowest_start = 30;
  std::signal(SIGALRM, end_by_signal);
  ::alarm(static_cast<unsigned>(std::clamp(std::ceil(seconds), slowest_start, 1e6)));
  wait();
  ::alarm(0);
}
}  // namespace

exit_code exit_code_for(const std::exception& error) {
  const bool is_users = dynamic_cast<const bad_input*>(&error) != nullptr ||
                        dynamic_cast<const std::invalid_argument*>(&error) != nullptr;
  return is_users ? exit_code::bad_input : exit_code::could_not_finish;
}

std::optional<int> launched_local_rank() {
  // Slurm's is last, since an mpirun inside an allocation passes on a stale one.
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                           "MV2_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID"}) {
    const auto rank = parse_integer(environment_variable(name)).value_or(-1);
    if (rank >= 0) return static_cast<int>(rank);
  }
  return std::nullopt;
}

void log_step(const std::string& doing) {
  static const double start = now();
  progress::say(formatted("[{:7.3f} s, process {}] {}", now() - start, ::getpid(), doing));
}

job::job(double timeout_seconds, bool logs_steps)
    : m_timeout(timeout_seconds), m_logs_steps(logs_steps) {
  if (m_logs_steps) log_step("starting MPI");
  with_alarm(m_timeout, [] {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  });
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_rank(MPI_COMM_WORLD, &m_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &m_size);
  set_activity("starting");
  std::signal(SIGTERM, end_by_signal);
}

job::~job() {
  if (m_logs_steps) log_step("ending MPI");
  // A rank that has returned an error code makes its launcher stop the rest, which is no news.
  std::signal(SIGTERM, SIG_DFL);
  with_alarm(m_timeout, MPI_Finalize);
}

void job::set_activity(const std::string& doing) {
  m_activity = doing;
  if (m_logs_steps) log_step(formatted("rank {}: {}", m_rank, doing));
  formatted("error: rank {} was stopped while {}: another rank died, or the job was cancelled\n",
            m_rank, doing)
      .append(1, '\0')
      .copy(words_when_stopped.data(), words_when_stopped.size() - 1);
}

void job::wait_for(MPI_Request& request) {
  const double start = now();
  for (int is_complete = 0;;) {
    check_mpi(MPI_Test(&request, &is_complete, MPI_STATUS_IGNORE));
    if (is_complete != 0) return;
    if (m_poll) m_poll();
    const double waited = now() - start;
    if (waited > timeout()) {
      throw cannot_finish(
          formatted("timed out after {} waiting for the other ranks; one is lost, or needs a "
                    "longer --timeout",
                    format_duration(timeout())));
    }
    // A long wait leaves its core to the ranks that still work.
    if (waited > 1e-3) std::this_thread::sleep_for(std::chrono::microseconds(100));
    std::this_thread::yield();
  }
}

void job::barrier() {
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(MPI_Ibarrier(MPI_COMM_WORLD, &request));
  wait_for(request);
}

std::vector<std::string> job::gather(const std::string& own) {
  const auto own_size = static_cast<int>(own.size());
  std::vector<int> sizes(m_size);
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(
      MPI_Iallgather(&own_size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD, &request));
  wait_for(request);

  std::vector<int> starts(m_size);
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
  std::string joined(starts.back() + sizes.back(), '\0');
  check_mpi(MPI_Iallgatherv(own.data(), own_size, MPI_BYTE, joined.data(), sizes.data(),
                            starts.data(), MPI_BYTE, MPI_COMM_WORLD, &request));
  wait_for(request);

  std::vector<std::string> all(m_size);
  for (int at = 0; at < m_size; ++at) all[at] = joined.substr(starts[at], sizes[at]);
  return all;
}

void job::agree_on(const std::function<void()>& step) {
  std::string own;  // its code as one byte, and then its message
  try {
    step();
  } catch (const std::exception& error) {
    own = static_cast<char>(exit_code_for(error)) + std::string(error.what());
  }
  const auto all = gather(own);
  const auto first = std::ranges::find_if_not(all, &std::string::empty);
  if (first == all.end()) return;
  const bool is_everyones = std::ranges::count(all, *first) == m_size;
  const auto whose = is_everyones ? "" : formatted("rank {}: ", first - all.begin());
  throw agreed_failure(whose + first->substr(1), static_cast<exit_code>(first->front()));
}

void job::abort(const std::exception& error) const {
  std::signal(SIGTERM, SIG_DFL);
  progress::say(
      printable(formatted("error: rank {}, while {}: {}", m_rank, m_activity, error.what())));
  const auto code = static_cast<int>(exit_code_for(error));
  MPI_Abort(MPI_COMM_WORLD, code);
  ::_exit(code);
}
}  // namespace photofinish::transfer
