#include "tuner/worker/worker.hpp"

#include "dispatch/gpus.hpp"
#include "support/progress.hpp"
#include "tuner/worker/judging.hpp"
#include "tuner/worker/mailbox.hpp"
#include "tuner/worker/pipeline.hpp"
#include "tuner/worker/survey.hpp"

namespace photofinish::tuner {
namespace {
class worker {
 public:
  // One of several takes fewer orders at a time, to leave the others theirs.
  worker(mailbox shared, fs::path own, const worker_settings& settings)
      : m_mailbox(std::move(shared)),
        m_own(std::move(own)),
        m_poll_seconds(settings.poll_seconds),
        m_most_idle_seconds(settings.most_idle_seconds),
        m_guard(settings.gpu),
        m_pipeline(m_guard, settings.is_one_of_several ? 2 : 4) {}

  void run() {
    while (fs::exists(m_mailbox.orders())) {
      claim();
      if (!m_pipeline.is_empty()) {
        m_pipeline.advance([this] { claim(); });
        continue;
      }
      m_pipeline.settle();
      if (m_errand.empty()) {
        if (now() > m_last_claim + m_most_idle_seconds) return;
        sleep_until(now() + m_poll_seconds);
      } else {
        const auto letter = std::exchange(m_errand, {});
        reply(letter, run_errand(read_order(letter)));
      }
    }
  }

 private:
  void reply(const fs::path& letter, const answer& content) const {
    write_file(m_mailbox.answers() / letter.filename(), encode(content));
    fs::remove(letter);
  }

  answer run_errand(const order& ordered) {
    try {
      if (const auto* race = std::get_if<race_order>(&ordered))
        return race_and_judge(*race, m_guard);
      return take_survey(std::get<survey_order>(ordered), m_guard);
    } catch (const bad_input& error) {
      return objection{error.what()};
    }
  }

  void queue(const fs::path& letter, const std::vector<look_order>& orders) {
    const auto looks = std::make_shared<std::vector<look>>(orders.size());
    const auto missing = std::make_shared<std::size_t>(orders.size());
    for (std::size_t at = 0; at < orders.size(); ++at) {
      m_pipeline.add(orders[at], [=, this](const look& taken) {
        (*looks)[at] = taken;
        if (--*missing == 0) reply(letter, *looks);
      });
    }
  }

  void claim() {
    for (const auto& waiting : mailbox::letters_in(m_mailbox.orders())) {
      if (!m_errand.empty() || !m_pipeline.wants_more()) return;
      if (!mailbox::move(waiting, m_own)) continue;
      m_last_claim = now();
      const auto letter = m_own / waiting.filename();
      const auto ordered = read_order(letter);
      if (const auto* looks = std::get_if<std::vector<look_order>>(&ordered)) {
        queue(letter, *looks);
      } else {
        m_errand = letter;
      }
    }
  }

  mailbox m_mailbox;
  fs::path m_own;
  double m_poll_seconds;
  double m_most_idle_seconds;
  double m_last_claim = now();
  race::gpu_guard m_guard;
  pipeline m_pipeline;
  fs::path m_errand;  // a survey or a race, which waits for the looks before it
};
}  // namespace

int work(const fs::path& mailbox_folder, const fs::path& own_folder) {
  const mailbox shared{mailbox_folder};
  if (!fs::exists(shared.orders())) return 0;
  const auto settings = read_worker_settings(shared.settings());
  try {
    worker(shared, own_folder, settings).run();
    return 0;
  } catch (const std::exception& error) {
    const std::string cause = error.what();
    if (settings.is_one_of_several) progress::warn(cause);
    write_file(mailbox::last_words(own_folder), cause);
    return cause.starts_with(race::no_idle_gpu) ? dispatch::gpu_was_taken : 1;
  }
}
}  // namespace photofinish::tuner
