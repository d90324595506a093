#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

/// A benchmark program is a worker under a supervisor, which starts another when a state kills or
/// hangs it: see supervisor.cpp. This is the memory that they share. Every function here does
/// nothing in a program with no supervisor.
namespace photofinish::harness {
enum class worker_phase {
  elsewhere,       // dying here ends the program
  inside_state,    // dying here fails that state
  between_states,  // dying here costs nothing, and is how a worker asks to be replaced
};

/// How the last worker ended inside a state.
struct fatality {
  bool happened = false;
  bool hung = false;
  int wait_status = 0;
};

struct watch {
  // Written by the worker.
  std::atomic<worker_phase> phase = worker_phase::elsewhere;
  std::atomic<std::uint64_t> signs_of_life = 0;
  std::atomic<double> deadline = 0;  // seconds; none unless positive
  std::atomic<std::uint64_t> journal_bytes = 0;
  bool a_state_failed = false;
  std::array<char, 512> latest_error{};

  // Written by the supervisor, while there is no worker.
  int journal_file = -1;
  fatality last_fatality;
  int stop_signal = 0;
  bool is_catching_up = false;  // on its predecessors' results; the worker clears it
};

/// Null with no supervisor.
extern watch* shared_watch;

/// Set if the lack of a supervisor is not the user's choice.
extern const char* reason_for_no_supervisor;

inline void give_sign_of_life() {
  if (shared_watch != nullptr) shared_watch->signs_of_life.fetch_add(1, std::memory_order_relaxed);
}

void announce_deadline(double seconds);
void announce_phase(worker_phase phase);

/// If unwinding from this error kills the worker, as a throwing destructor does, it is not lost.
void announce_error(const std::string& error);

/// What a worker would print while it catches up has been printed already.
bool is_catching_up();
void finish_catching_up();

/// Not 0 if this worker is only to report what was measured before that signal.
int stop_signal();
}  // namespace photofinish::harness
