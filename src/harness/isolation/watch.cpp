#include "harness/isolation/watch.hpp"

#include <cstdio>

namespace photofinish::harness {
constinit watch* shared_watch = nullptr;
constinit const char* reason_for_no_supervisor = nullptr;

void announce_deadline(double seconds) {
  if (shared_watch != nullptr) shared_watch->deadline = seconds;
}

void announce_phase(worker_phase phase) {
  if (shared_watch == nullptr) return;
  give_sign_of_life();
  shared_watch->phase = phase;
}

void announce_error(const std::string& error) {
  if (shared_watch == nullptr) return;
  auto& text = shared_watch->latest_error;
  std::snprintf(text.data(), text.size(), "%s", error.c_str());
}

bool is_catching_up() { return shared_watch != nullptr && shared_watch->is_catching_up; }

void finish_catching_up() {
  if (shared_watch != nullptr) shared_watch->is_catching_up = false;
}

int stop_signal() { return shared_watch == nullptr ? 0 : shared_watch->stop_signal; }
}  // namespace photofinish::harness
