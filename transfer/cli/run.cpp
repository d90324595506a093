#include "transfer/cli/run.hpp"

#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "transfer/cli/flags.hpp"
#include "transfer/measure/candidates.hpp"
#include "transfer/measure/sweep.hpp"
#include "transfer/report/summary.hpp"
#include "transfer/report/views.hpp"

#include <unistd.h>

#include <csignal>

namespace photofinish::transfer {
namespace {
void print_result(const std::string& text) {
  write_all(STDOUT_FILENO, text, "the standard output");
}

void on_first_rank(job& ranks, const std::function<void()>& step) {
  ranks.agree_on(ranks.rank() == 0 ? step : [] {});
}

/// Before the measuring, which a mistyped path should not cost.
void check_writable(const std::optional<std::string>& path) {
  if (!path) return;
  if (path->empty()) throw bad_input("the name of an output file is empty");
  auto existing = fs::absolute(*path);
  if (fs::is_directory(existing)) throw bad_input(shell_word(*path) + " is a folder, not a file");
  if (::access(existing.c_str(), W_OK) == 0) return;
  do {
    existing = existing.parent_path();
  } while (!fs::exists(existing));
  if (!fs::is_directory(existing) || ::access(existing.c_str(), W_OK) != 0) {
    throw bad_input(shell_word(*path) + " cannot be written");
  }
}

void publish(const command_line& line, const findings& found) {
  if (line.json_path) write_file(*line.json_path, as_json(found));
  if (line.plot_path) write_file(*line.plot_path, as_svg(found));
  if (line.format == output_format::text) print_result(as_text(found, line.shows_every_run));
  if (line.format == output_format::markdown)
    print_result(as_markdown(found, line.shows_every_run));
  if (line.format == output_format::json) print_result(as_json(found));
}

/// The caller keeps `here`, so that after a failure no transport is closed with messages under way.
void run_job(job& ranks, const command_line& line, std::optional<station>& here) {
  const auto& asked = line.asked;
  const auto chosen = choose_processor(ranks, asked);
  std::vector<candidate> candidates;
  ranks.agree_on([&] { candidates = candidates_for(asked, chosen.on(), chosen.why_no_gpu); });
  if (line.only_lists)
    return on_first_rank(ranks, [&] { print_result(state_listing(candidates)); });
  on_first_rank(ranks, [&] {
    check_writable(line.json_path);
    check_writable(line.plot_path);
  });
  ranks.agree_on([&] { check_writable(asked.trace_path(ranks.rank())); });

  here.emplace(ranks, asked, chosen);
  auto found = describe_job(ranks, asked, chosen, *here);
  sweep(ranks, asked, *here, candidates, found);
  ranks.set_activity("reporting");
  on_first_rank(ranks, [&] { publish(line, found); });
  for (const auto& each : found.trials) {
    if (each.failure.empty()) continue;
    throw agreed_failure("wrong bytes arrived: " + each.failure, exit_code::wrong_output);
  }
  ranks.set_activity("releasing its memory");
}
}  // namespace

int run_program(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);
  command_line line;
  std::exception_ptr bad_flags;
  try {
    line = parse_command_line(argc, argv);
    if (line.reply) {
      if (launched_local_rank().value_or(0) == 0) print_result(*line.reply);
      return 0;
    }
  } catch (const std::exception&) {
    // Only MPI can tell which rank should say so.
    bad_flags = std::current_exception();
  }

  auto ranks = start_job(line.asked);
  std::optional<station> here;
  try {
    ranks.agree_on([&] {
      if (bad_flags) std::rethrow_exception(bad_flags);
    });
    run_job(ranks, line, here);
    return 0;
  } catch (const agreed_failure& failure) {
    if (ranks.rank() == 0) progress::say("error: " + printable(failure.what()));
    return static_cast<int>(failure.code);
  } catch (const std::exception& error) {
    ranks.abort(error);
  }
}
}  // namespace photofinish::transfer
