#pragma once

namespace photofinish::transfer {
/// The whole of photofinish-transfer, on one rank. Gives its exit code.
int run_program(int argc, char** argv);
}  // namespace photofinish::transfer
