#include "ab/shard_worker.hpp"
#include "cli/suggestions.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/progress.hpp"
#include "tuner/worker/worker.hpp"

#include <csignal>

namespace photofinish::cli {
namespace {
exit_code fail(const std::exception& error, exit_code code) {
  progress::say(std::string("error: ") + error.what());
  return code;
}

exit_code run(int argc, char** argv) {
  try {
    // A closed pipe is then an error to report, not the end of a race that has results to save.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    std::vector<std::string> words{"photofinish"};
    words.insert(words.end(), argv + std::min(argc, 1), argv + argc);
    if (words.size() == 5 && words[1] == ab::shard_worker_flag) {
      return static_cast<exit_code>(ab::work_on_shard(words[2], words[3], {words[4]}));
    }
    if (words.size() == 4 && words[1] == tuner::worker_flag) {
      return static_cast<exit_code>(tuner::work(words[2], words[3]));
    }
    const auto root = program(shell_line(words));
    if (words.size() > 1 && words[1] == completion_flag) {
      write_all(STDOUT_FILENO, suggestions(root, {words.begin() + 2, words.end()}), "the shell");
      return exit_code::fine;
    }
    const auto* const chosen = parse(root, argc, argv);
    return chosen == nullptr ? exit_code::fine : chosen->run();
  } catch (const bad_input& error) {
    return fail(error, exit_code::bad_input);
  } catch (const std::exception& error) {
    return fail(error, exit_code::could_not_finish);
  }
}
}  // namespace
}  // namespace photofinish::cli

int main(int argc, char** argv) { return static_cast<int>(photofinish::cli::run(argc, argv)); }
