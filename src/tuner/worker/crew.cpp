#include "tuner/worker/crew.hpp"

#include "dispatch/gpus.hpp"
#include "dispatch/slurm.hpp"
#include "support/format.hpp"
#include "support/mapped_file.hpp"
#include "tuner/worker/worker.hpp"

namespace photofinish::tuner {
namespace {
constexpr double local_poll_seconds = 0.005;
constexpr double network_poll_seconds = 0.05;

std::string last_words_in(const fs::path& own) {
  return std::string(mapped_file(mailbox::last_words(own)).bytes());
}
}  // namespace

crew::crew(const request& asked, const std::vector<results::gpu_description>& gpus,
           const fs::path& folder)
    // A worker of an earlier crew that outlived it must not find our orders.
    : m_mailbox{folder / formatted("{}-{:.3f}", ::getpid(), now())},
      m_size(std::max({asked.slurm_jobs, gpus.size(), std::size_t{1}})),
      m_poll_seconds(asked.slurm_jobs > 0 ? network_poll_seconds : local_poll_seconds) {
  std::error_code still_in_use;
  fs::remove_all(folder, still_in_use);
  fs::create_directories(m_mailbox.orders());
  fs::create_directories(m_mailbox.answers());
  const bool is_dispatched = asked.slurm_jobs > 0 || m_size > 1;
  write_file(m_mailbox.settings(), encode(worker_settings{.gpu = asked.gpu,
                                                          .is_one_of_several = is_dispatched,
                                                          .poll_seconds = m_poll_seconds,
                                                          .most_idle_seconds = 2 * asked.budget}));
  if (is_dispatched) {
    m_dispatcher = std::async(std::launch::async, &crew::dispatch_workers, this, asked, gpus);
  } else {
    m_only_worker.emplace(command{.arguments = worker_arguments(m_mailbox.folder)},
                          redirection{.errors = STDERR_FILENO});
  }
}

crew::~crew() {
  m_is_dismissed = true;
  std::error_code harmless;
  fs::remove_all(m_mailbox.orders(), harmless);
  if (m_dispatcher.valid()) m_dispatcher.wait();
}

std::vector<std::string> crew::worker_arguments(const fs::path& own) const {
  return {dispatch::own_program(), worker_flag, m_mailbox.folder, own};
}

void crew::requeue_lost_orders(const dispatch::batch& workers) const {
  for (const auto& worker : workers.tasks()) {
    for (std::size_t lost = 0; lost < std::min(worker.losses.size(), worker.folders.size());
         ++lost) {
      for (const auto& letter : mailbox::letters_in(worker.folders[lost])) {
        mailbox::move(letter, m_mailbox.orders());
      }
    }
  }
}

void crew::dispatch_workers(const request& asked,
                            const std::vector<results::gpu_description>& gpus) {
  std::vector<dispatch::task> tasks(m_size);
  for (std::size_t number = 1; auto& task : tasks) {
    task = {.name = formatted("Worker {}", number++),
            .arguments = [this](const fs::path& own) { return worker_arguments(own); }};
  }
  dispatch::batch workers(std::move(tasks), m_mailbox.folder, [this](const dispatch::batch& all) {
    // The dispatcher ends its workers however it is left.
    if (m_is_dismissed) throw interrupted();
    requeue_lost_orders(all);
  });
  if (asked.slurm_jobs > 0) {
    dispatch::run_on_slurm(workers, asked.sbatch_options,
                           {worker_arguments("").front(), m_mailbox.settings()});
  } else {
    dispatch::run_on_gpus(workers, gpus);
  }
  const auto& first = workers.tasks().front();
  throw cannot_finish(formatted("no worker is left. The first {}. {}",
                                first.losses.empty() ? "ended" : first.losses.back(),
                                first.folders.empty() ? "" : last_words_in(first.folders.back())));
}

crew::ticket crew::send(const order& ordered) {
  auto name = formatted("{:09}.json", ++m_sent);
  write_file(m_mailbox.orders() / name, encode(ordered));
  m_open.insert(name);
  return name;
}

std::map<crew::ticket, answer> crew::collect() {
  std::map<ticket, answer> answers;
  for (const auto& letter : mailbox::letters_in(m_mailbox.answers())) {
    // A worker that was taken for lost may answer after another has.
    if (m_open.erase(letter.filename()) > 0) answers[letter.filename()] = read_answer(letter);
    fs::remove(letter);
  }
  if (!answers.empty()) return answers;
  if (const auto status = m_only_worker ? m_only_worker->wait_until(0) : std::nullopt) {
    const auto cause = last_words_in(m_mailbox.folder);
    throw cannot_finish(cause.empty() ? "the worker " + status->describe() : cause);
  }
  if (m_dispatcher.valid() &&
      m_dispatcher.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    m_dispatcher.get();
  }
  return answers;
}

std::vector<crew::ticket> crew::withdraw() {
  std::vector<ticket> withdrawn;
  for (const auto& letter : mailbox::letters_in(m_mailbox.orders())) {
    if (!fs::remove(letter)) continue;
    m_open.erase(withdrawn.emplace_back(letter.filename()));
  }
  return withdrawn;
}

answer crew::await(const ticket& sent, double deadline) {
  for (; now() < deadline; pause()) {
    auto answers = collect();
    if (!answers.contains(sent)) continue;
    if (const auto* refused = std::get_if<objection>(&answers[sent])) {
      throw bad_input(refused->reason);
    }
    return std::move(answers[sent]);
  }
  withdraw();
  throw suites::out_of_budget();
}
}  // namespace photofinish::tuner
