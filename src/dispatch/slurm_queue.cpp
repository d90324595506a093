#include "dispatch/slurm_queue.hpp"

#include "dispatch/slurm.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>
#include <array>
#include <random>

namespace photofinish::dispatch {
namespace {
/// Without the variables that would hide our jobs from squeue and scancel, or make sbatch wait.
/// This machine's choice of GPUs means nothing on a node.
command slurm_command(std::vector<std::string> arguments) {
  command line{.arguments = std::move(arguments),
               .environment = {{"CUDA_VISIBLE_DEVICES", {}}, {"SBATCH_WAIT", {}}}};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("SQUEUE_") || text.starts_with("SCANCEL_")) {
      line.environment[std::string(text.substr(0, text.find('=')))] = std::nullopt;
    }
  }
  return line;
}

template <typename Error>
std::string output_of(const std::vector<std::string>& arguments) {
  auto ran = run_and_capture(slurm_command(arguments));
  if (ran.status.succeeded()) return std::move(ran.output);
  const auto complaint = join(split(trimmed(ran.errors), '\n'), "; ");
  throw Error(formatted("{} {}{}{}", arguments.front(), ran.status.describe(),
                        complaint.empty() ? "" : ": ", complaint));
}

/// Ours come last, and so win.
std::vector<std::string> sbatch_line(std::vector<std::string> options,
                                     const std::vector<std::string>& ours) {
  options.insert(options.begin(), "sbatch");
  options.insert(options.end(), ours.begin(), ours.end());
  return options;
}

std::string own_user() { return formatted("--user={}", ::getuid()); }
}  // namespace

void check_slurm(const std::vector<std::string>& sbatch_options, std::size_t tasks) {
  constexpr std::array ours{"-a", "--array", "-J",         "--job-name", "-W",         "--wait",
                            "-M", "--wrap",  "--clusters", "--requeue",  "--test-only"};
  for (const auto& option : sbatch_options) {
    if (option.size() < 2 || option[0] != '-' || option == "--") {
      throw bad_input(formatted("'{}' is no option of sbatch. Write each as one word, like {}",
                                option, "--partition=gpu"));
    }
    const auto name = option.substr(0, option[1] == '-' ? option.find('=') : 2);
    if (std::ranges::count(ours, name) > 0) {
      throw bad_input(formatted("with sbatch's {}, the jobs could not be followed", name));
    }
  }
  output_of<bad_input>(sbatch_line(
      sbatch_options, {"--test-only", formatted("--array=1-{}", tasks), "--wrap=true"}));
}

bool queued_job::has_ended() const {
  constexpr std::array endings{"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
                               "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"};
  return std::ranges::count(endings, state) > 0;
}

// The canceller waits for its line to us to close, which even `kill -9` brings about. Going by the
// name, it also finds a job whose sbatch was interrupted before it could tell the id.
slurm_queue::slurm_queue(std::vector<std::string> sbatch_options)
    : m_options(std::move(sbatch_options)),
      m_name(formatted("photofinish-{:08x}", std::random_device{}())) {
  auto [ours, theirs] = connected_sockets();
  const auto script = "trap '' TERM; read -r _ <&3; exec " +
                      shell_line({"scancel", "--quiet", own_user(), "--name=" + m_name});
  m_canceller.emplace(slurm_command(shell_arguments(script)),
                      redirection{.errors = theirs.get(), .inherited = theirs.get()});
  m_to_canceller = std::move(ours);
}

slurm_queue::~slurm_queue() {
  ::shutdown(m_to_canceller.get(), SHUT_WR);
  // Our usual waits would end at once after Ctrl-C.
  std::array<char, 1024> complaint{};
  if (::recv(m_to_canceller.get(), complaint.data(), complaint.size() - 1, MSG_WAITALL) > 0) {
    progress::warn(formatted("jobs named {} may be left in Slurm's queue: {}", m_name,
                             trimmed(complaint.data())));
  }
}

// The script opens its own log: sbatch reads % and \ in a path as patterns, and would fail without
// a word where it cannot write. A requeued job would write into its first attempt's folder.
std::string slurm_queue::submit(const fs::path& script,
                                const std::vector<std::string>& indices) const {
  const auto answer = output_of<cannot_finish>(sbatch_line(
      m_options, {"--parsable", "--job-name=" + m_name, "--array=" + join(indices, ","),
                  "--no-requeue", "--chdir=/", "--output=/dev/null", "--error=/dev/null", script}));
  // A site's wrapper may print more than the id.
  for (const auto& line : split(answer, '\n')) {
    auto id = line.substr(0, line.find(';'));
    if (parse_integer(id)) return id;
  }
  throw cannot_finish(formatted("sbatch gave no job id, but '{}'", trimmed(answer)));
}

std::map<std::string, queued_job> slurm_queue::jobs() const {
  const auto listing =
      output_of<cannot_finish>({"squeue", "--noheader", "--all", "--array", "--states=all",
                                own_user(), "--name=" + m_name, "--format=%F_%K|%T|%N|%r|"});
  std::map<std::string, queued_job> found;
  for (const auto& line : split(listing, '\n')) {
    const auto fields = split(line, '|');
    if (fields.size() < 4) continue;
    found[fields[0]] = {.state = fields[1], .nodes = fields[2], .reason = fields[3]};
  }
  return found;
}
}  // namespace photofinish::dispatch
