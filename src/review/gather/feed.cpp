#include "review/gather/feed.hpp"

#include "support/files.hpp"

#include <sys/mman.h>

namespace photofinish::review {
fed_program feed(command program, const std::string& input, double seconds,
                 std::size_t most_bytes) {
  const descriptor given(::memfd_create("input", MFD_CLOEXEC));
  const descriptor taken(::memfd_create("output", MFD_CLOEXEC));
  if (given.get() < 0 || taken.get() < 0) throw_errno("cannot create a file in memory");
  write_all(given.get(), input, "a program's input");
  ::lseek(given.get(), 0, SEEK_SET);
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
