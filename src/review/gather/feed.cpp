#include "review/gather/feed.hpp"

#include "support/files.hpp"

namespace photofinish::review {
fed_program feed(command program, const std::string& input, double seconds,
                 std::size_t most_bytes) {
  const auto given = file_in_memory(input);
  const auto taken = file_in_memory();
  program.arguments.insert(program.arguments.begin(),
                           {"/bin/sh", "-c", R"(exec "$@" <&3 3<&-)", "sh"});

  const fs::path output = "/proc/self/fd/" + std::to_string(taken.get());
  child_process child(program,
                      {.output = taken.get(), .errors = STDERR_FILENO, .inherited = given.get()});
  for (const double deadline = now() + seconds; now() < deadline;) {
    const auto status = child.wait_until(std::min(deadline, now() + 0.05));
    if (fs::file_size(output) > most_bytes) break;
    if (status) return {status, read_file(output, most_bytes)};
  }
  return {};
}
}  // namespace photofinish::review
