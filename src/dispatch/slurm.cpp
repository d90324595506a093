#include "dispatch/slurm.hpp"

#include "dispatch/slurm_queue.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

#include <algorithm>

namespace photofinish::dispatch {
namespace {
// Long enough for a backup controller to take over.
constexpr double most_silent_seconds = 300;
// NFS may take this long to show what another machine wrote.
constexpr double most_file_delay = 60;
constexpr double longest_pause = 10;

// What a job leaves in its attempt's folder.
constexpr const char* success_mark = "succeeded";
constexpr const char* unseen_path = "unseen";

struct attempt {
  std::string job;     // empty while it is to be submitted
  double overdue = 0;  // since when its success mark or its job is missing
  std::string nodes;
};

class follower {
 public:
  follower(batch& work, const std::vector<std::string>& options, std::vector<fs::path> needed)
      : m_work(&work),
        m_queue(options),
        m_needed(std::move(needed)),
        m_attempts(work.tasks().size()) {
    m_needed.push_back(fs::current_path());
  }

  void run() {
    const double started = now();
    while (m_work->is_open()) {
      submit_waiting_tasks();
      // Quick for a short job, and easy on the controller for a long one.
      sleep_until(now() + std::min(0.2 + (now() - started) / 30, longest_pause));
      if (const auto jobs = ask_queue()) {
        for (std::size_t index = 0; index < m_attempts.size(); ++index) {
          if (m_work->tasks()[index].is_open()) follow(index, *jobs);
        }
        show_progress(*jobs);
      }
      m_work->attend();
    }
  }

 private:
  using listing = std::map<std::string, queued_job>;

  /// A folder that only has the same name on the node lacks the attempt's own.
  std::string script_for(const std::vector<std::size_t>& indices) const {
    std::string script = "#!/bin/sh\ncase $SLURM_ARRAY_TASK_ID in\n";
    for (const auto index : indices) {
      const auto line = shell_line(m_work->begin_attempt(index));
      const auto log = m_work->log_of(index);
      script += formatted("{}) folder={} log={}; set -- {} ;;\n", index + 1,
                          shell_word(log.parent_path().string()), shell_word(log.string()), line);
    }
    return script + formatted(
                        "esac\n"
                        "exec >>\"$log\" 2>&1\n"
                        "for path in {}; do\n"
                        "  [ -e \"$path\" ] || {{ printf %s \"$path\" >\"$folder/{}\"; exit 1; }}\n"
                        "done\n"
                        "cd {} && \"$@\" && : >\"$folder/{}\"\n",
                        shell_line({m_needed.begin(), m_needed.end()}), unseen_path,
                        shell_word(m_needed.back().string()), success_mark);
  }

  void submit_waiting_tasks() {
    std::vector<std::size_t> waiting;
    std::vector<std::string> numbers;
    for (std::size_t index = 0; index < m_attempts.size(); ++index) {
      if (!m_work->tasks()[index].is_open() || !m_attempts[index].job.empty()) continue;
      waiting.push_back(index);
      numbers.push_back(std::to_string(index + 1));
    }
    if (waiting.empty()) return;
    const auto script = m_work->folder() / formatted("job-{}.sh", ++m_submissions);
    write_file(script, script_for(waiting));
    try {
      const auto array = m_queue.submit(script, numbers);
      for (const auto index : waiting) m_attempts[index].job = formatted("{}_{}", array, index + 1);
      progress::say(
          formatted("Submitted Slurm job {}, of {}", array, counted(waiting.size(), "task")));
    } catch (const interrupted&) {
      throw;
    } catch (const cannot_finish& error) {
      if (m_submissions == 1) throw;
      for (const auto index : waiting) {
        m_work->lose(index, formatted("could not be submitted again ({})", error.what()));
      }
    }
  }

  std::optional<listing> ask_queue() {
    try {
      auto jobs = m_queue.jobs();
      m_silent_since = never;
      return jobs;
    } catch (const interrupted&) {
      throw;
    } catch (const cannot_finish& error) {
      if (m_silent_since == never) progress::warn(formatted("{}; asking again", error.what()));
      m_silent_since = std::min(m_silent_since, now());
      if (now() - m_silent_since < most_silent_seconds) return std::nullopt;
      throw cannot_finish(formatted("Slurm has not answered for {}: {}",
                                    format_duration(most_silent_seconds), error.what()));
    }
  }

  // Slurm's word comes before the mark: a cancelled task may see its own children die of the
  // signal, and take that for a result.
  void follow(std::size_t index, const listing& jobs) {
    auto& current = m_attempts[index];
    if (current.job.empty()) return;
    const auto found = jobs.find(current.job);
    const bool is_listed = found != jobs.end();
    if (is_listed && !found->second.nodes.empty()) current.nodes = found->second.nodes;
    if (is_listed && !found->second.has_ended()) return;
    const auto state = is_listed ? found->second.state : "";
    if (is_listed && state != "COMPLETED") return lose(index, state);
    if (fs::exists(m_work->tasks()[index].folders.back() / success_mark)) {
      m_work->finish(index);
    } else if (current.overdue == 0) {
      current.overdue = now();
    } else if (!is_listed || now() - current.overdue > most_file_delay) {
      lose(index, state);
    }
  }

  void lose(std::size_t index, const std::string& state) {
    const auto lost = std::exchange(m_attempts[index], {});
    const auto& folder = m_work->tasks()[index].folders.back();
    std::string unseen;
    if (fs::exists(folder / unseen_path)) {
      unseen = read_file(folder / unseen_path, 1 << 16);
    } else if ((state == "FAILED" || state == "COMPLETED") && !fs::exists(m_work->log_of(index))) {
      unseen = m_work->folder();
    }
    if (!unseen.empty()) {
      m_work->lose(index, formatted("ran on {}, which cannot see {} (the nodes must share a file "
                                    "system with this machine)",
                                    lost.nodes.empty() ? "a node" : "node " + lost.nodes, unseen));
    } else if (state.empty()) {
      m_work->lose(index, formatted("vanished from Slurm's queue (job {})", lost.job));
    } else {
      m_work->lose(index, formatted("ended as {} (Slurm job {})", state, lost.job));
    }
  }

  void show_progress(const listing& jobs) {
    std::map<std::string, std::size_t> counts;
    for (const auto& current : m_attempts) {
      const auto found = jobs.find(current.job);
      if (found == jobs.end() || found->second.has_ended()) continue;
      const auto& job = found->second;
      const bool has_reason = job.state == "PENDING" && job.reason != "None";
      ++counts[lower_case(job.state) + (has_reason ? " (" + job.reason + ")" : "")];
    }
    auto line =
        formatted("Slurm: {} of {} done", std::ranges::count_if(m_work->tasks(), &task::is_done),
                  m_attempts.size());
    for (const auto& [state, count] : counts) line += formatted(", {} {}", count, state);
    if (line != std::exchange(m_shown, line)) progress::step(line);
  }

  batch* m_work;
  slurm_queue m_queue;
  std::vector<fs::path> m_needed;  // the current folder last
  std::vector<attempt> m_attempts;
  std::size_t m_submissions = 0;
  double m_silent_since = never;
  std::string m_shown;
};
}  // namespace

void run_on_slurm(batch& work, const std::vector<std::string>& sbatch_options,
                  const std::vector<fs::path>& needed) {
  follower(work, sbatch_options, needed).run();
}
}  // namespace photofinish::dispatch
