#include "tuner/worker/pipeline.hpp"

#include "support/format.hpp"
#include "support/progress.hpp"

#include <algorithm>

namespace photofinish::tuner {
namespace {
constexpr int most_redos_in_a_row = 10;
}  // namespace

void pipeline::add(look_order ordered, std::function<void(const look&)> deliver) {
  if (m_guard->allows_one_process_only()) ordered.may_have_company = false;
  const auto note = [this](const std::string& text) {
    if (m_notes.insert(text).second) progress::warn(text);
  };
  m_queue.push_back({.taken = std::make_shared<attempt>(std::move(ordered), note),
                     .deliver = std::move(deliver)});
}

pipeline::flight pipeline::flight_from(std::size_t first) const {
  flight members;
  for (auto at = first; at < m_queue.size() && members.size() < m_flight_size; ++at) {
    if (!m_queue[at].taken->ordered().may_have_company) break;
    members.push_back(m_queue[at].taken);
  }
  return members;
}

void pipeline::load_drivers(const flight& members) const {
  for (const auto& member : members) member->launch(m_guard->environment());
  std::ranges::for_each(members, &attempt::ask_to_load_driver);
}

void pipeline::settle() {
  std::ranges::for_each(std::exchange(m_exiting, {}), &attempt::await_exit);
}

void pipeline::take_gpu(const look_order& ordered) {
  m_guard->wait_until_idle(never);
  const auto model = m_guard->gpu().value_or(results::gpu_description{}).name;
  if (model != ordered.gpu) {
    throw cannot_finish(formatted("{} of the model '{}', on which the search began: this is '{}'",
                                  race::no_idle_gpu, ordered.gpu, model));
  }
}

bool pipeline::measure(const flight& members, bool is_watched) {
  std::optional<race::gpu_guard::watch> watch;
  if (is_watched) watch.emplace(*m_guard, members.size());
  for (const auto& member : members) {
    member->measure();
    if (watch && watch->look()) return false;
    if (!member->is_done()) continue;
    const auto done = std::ranges::find(m_queue, member, &entry::taken);
    done->deliver(member->result());
    m_queue.erase(done);
    m_exiting.push_back(member);
  }
  return true;
}

void pipeline::advance(const std::function<void()>& refill) {
  auto members = flight_from(0);
  const bool is_alone = members.empty();
  if (is_alone) {
    settle();
    members = {m_queue.front().taken};
  }
  const auto ordered = members.front()->ordered();
  if (ordered.may_use_gpu && m_exiting.empty()) take_gpu(ordered);

  load_drivers(members);
  std::ranges::for_each(members, &attempt::await_driver);
  std::ranges::for_each(members, &attempt::ask_for_context);
  settle();
  if (!is_alone) {
    refill();
    load_drivers(flight_from(members.size()));
  }
  std::ranges::for_each(members, &attempt::await_context);

  const bool is_undisturbed = measure(members, ordered.may_use_gpu);
  std::ranges::for_each(m_exiting, &attempt::ask_to_quit);
  if (is_alone || !is_undisturbed) settle();
  if (is_undisturbed) {
    m_redone_in_a_row = 0;
    return;
  }
  for (const auto& waiting : m_queue) waiting.taken->start_over();
  if (++m_redone_in_a_row > most_redos_in_a_row) {
    throw cannot_finish(
        formatted("{}: other processes keep using it. To tune beside them, use --allow-busy-gpu.",
                  race::no_idle_gpu));
  }
  progress::say("Another process used the GPU during a trial; redoing it");
}
}  // namespace photofinish::tuner
