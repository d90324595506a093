#pragma once

namespace photofinish::harness {
/// Runs before the program's own static initialisers, and returns in a worker. A worker's
/// successor is another fork of that untouched moment, so it starts with no CUDA context, no
/// threads and no damaged memory, whatever the program's `main` does.
void supervise_if_possible(int argc, char** argv);
}  // namespace photofinish::harness
