#include "cli/man_page.hpp"
#include "cli/output.hpp"
#include "support/files.hpp"

#include <sys/mman.h>

#include <csignal>

namespace photofinish::cli {
namespace {
[[noreturn]] void become_man(const std::string& page) {
  const descriptor file(::memfd_create("manual", MFD_CLOEXEC));
  write_all(file.get(), page, "the manual");
  ::lseek(file.get(), 0, SEEK_SET);
  ::dup2(file.get(), STDIN_FILENO);
  std::signal(SIGPIPE, SIG_DFL);
  ::execlp("man", "man", "-l", "-", nullptr);
  throw_errno("each command's --help has its part of the manual, but the whole needs `man`");
}
}  // namespace

subcommand manual_command() {
  return {.name = "manual",
          .summary = "Show the man page.",
          .details = "On a terminal it runs `man`. Elsewhere it prints the page's roff source.",
          .examples = {{"Read it", "photofinish manual"},
                       {"Save it, for a folder that `man` searches",
                        "photofinish manual > photofinish.1"}},
          .run = [] {
            const auto page = man_page(program());
            if (::isatty(STDOUT_FILENO) != 0) become_man(page);
            print_text(page);
            return exit_code::fine;
          }};
}
}  // namespace photofinish::cli
