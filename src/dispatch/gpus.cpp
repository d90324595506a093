#include "dispatch/gpus.hpp"

#include "support/format.hpp"
#include "support/process.hpp"

#include <algorithm>
#include <list>

namespace photofinish::dispatch {
namespace {
constexpr double poll_seconds = 0.05;

struct slot {
  results::gpu_description gpu;
  std::size_t task = 0;
  std::optional<child_process> worker;
  bool is_taken = false;
};

void start(batch& work, std::size_t index, slot& free) {
  const command line{.arguments = work.begin_attempt(index),
                     .environment = {{"CUDA_VISIBLE_DEVICES", free.gpu.uuid}}};
  const auto log = open_for_appending(work.log_of(index));
  free.task = index;
  free.worker.emplace(line, redirection{.output = log.get(), .errors = log.get()});
}

void start_waiting_tasks(batch& work, std::list<slot>& slots) {
  for (std::size_t index = 0; index < work.tasks().size(); ++index) {
    const auto runs_it = [&](const slot& one) { return one.worker && one.task == index; };
    if (!work.tasks()[index].is_open() || std::ranges::any_of(slots, runs_it)) continue;
    if (slots.empty()) work.give_up(index, "found no idle GPU left");
    const auto free = std::ranges::find_if(slots, [](const slot& one) { return !one.worker; });
    if (free != slots.end()) start(work, index, *free);
  }
}

void collect_if_ended(batch& work, slot& used) {
  const auto status = used.worker ? used.worker->wait_until(0) : std::nullopt;
  if (!status) return;
  used.worker.reset();
  used.is_taken = status->code == gpu_was_taken;
  if (status->succeeded()) {
    work.finish(used.task);
  } else if (used.is_taken) {
    work.lose(used.task, formatted("lost GPU {} to another process", used.gpu.index));
  } else {
    work.lose(used.task, formatted("{} on GPU {}", status->describe(), used.gpu.index));
  }
}
}  // namespace

void run_on_gpus(batch& work, const std::vector<results::gpu_description>& gpus) {
  std::list<slot> slots;
  for (const auto& gpu : gpus) slots.emplace_back().gpu = gpu;
  while (work.is_open()) {
    start_waiting_tasks(work, slots);
    work.attend();
    sleep_until(now() + poll_seconds);
    for (auto& used : slots) collect_if_ended(work, used);
    slots.remove_if([](const slot& one) { return one.is_taken; });
  }
}
}  // namespace photofinish::dispatch
