#include "ci/summary/github_jobs.hpp"

#include "ci/files/json_file.hpp"
#include "ci/markup.hpp"
#include "formats/input.hpp"
#include "repo/gh.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "support/pattern.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cstring>
#include <ctime>

namespace photofinish::ci {
namespace {
using formats::json_kind;
using formats::json_value;

std::optional<seconds> moment_in(json_value given) {
  // gh gives the year 1 for a time that has not come.
  if (given.text_or_empty().empty() || given.text().starts_with("0001-")) return std::nullopt;
  std::string text(given.text());
  std::ranges::replace(text, ' ', 'T');  // RFC 3339 allows either
  std::tm parts{};
  const char* rest = ::strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  if (rest != nullptr) rest = ::strptime(rest + std::strspn(rest, ".0123456789"), "%z", &parts);
  if (rest == nullptr || *rest != 0) given.expected("a time like 2030-01-31T12:00:00Z");
  const auto offset = parts.tm_gmtoff;
  return ::timegm(&parts) - offset;
}

std::optional<time_span> time_in(json_value given) {
  const bool is_from_api = given["startedAt"].is_missing();
  const auto start = moment_in(given[is_from_api ? "started_at" : "startedAt"]);
  const auto end = moment_in(given[is_from_api ? "completed_at" : "completedAt"]);
  if (!start || !end || *end < *start) return std::nullopt;
  return time_span{*start, *end};
}

class job_list_reader {
 public:
  explicit job_list_reader(std::string main_step) : m_main_step(std::move(main_step)) {}

  void take(json_value given) {
    if (given.is(json_kind::array)) {
      for (const auto item : given.items()) take(item);
    } else if (!given["jobs"].is_missing()) {
      m_announced = std::max(m_announced, given["total_count"].count());
      for (const auto job : given["jobs"].items()) add(job);
    } else if (!given["name"].is_missing()) {
      add(given);
    } else {
      given["jobs"].expected("a list");
    }
  }

  std::vector<github_job> finish() {
    if (m_jobs.size() < m_announced) {
      progress::warn(formatted("the list has {} of the run's {} jobs; save it with --paginate",
                               m_jobs.size(), m_announced));
    }
    return std::move(m_jobs);
  }

 private:
  void add(json_value given) {
    auto& job =
        m_jobs.emplace_back(std::string(given["name"].text()), given["run_attempt"].count());
    const auto ending = outcome_named(given["conclusion"].text_or_empty());
    if (!ending) given["conclusion"].expected("success, failure, cancelled or skipped");
    job.ending = *ending;
    // GitHub gives times even to a job that never ran.
    if (job.ending == outcome::skipped) return;
    job.time = time_in(given);
    for (const auto step : given["steps"].items()) {
      if (!m_main_step.empty() && step["name"].text_or_empty() != m_main_step) continue;
      if (const auto time = time_in(step)) {
        job.command = std::max(job.command.value_or(0), time->length());
      }
    }
  }

  std::string m_main_step;
  std::vector<github_job> m_jobs;
  std::uint64_t m_announced = 0;
};

strings request_for_jobs(const std::string& run, const std::string& repository) {
  const std::string name = "[A-Za-z0-9._-]+";
  strings place = split(repository.empty() ? "{owner}/{repo}" : repository, '/');
  auto number = run;
  std::string attempt;
  const auto url =
      "https?://[A-Za-z0-9.:-]+/" + name + "/" + name + "/actions/runs/[0-9]+([/?#].*)?";
  if (whole_name_matcher(url)(run)) {
    const auto parts = split(run.substr(0, run.find_first_of("?#")), '/');
    place = {parts[2], parts[3], parts[4]};
    number = parts[7];
    if (parts.size() > 9 && whole_name_matcher("attempts/[0-9]+")(parts[8] + "/" + parts[9])) {
      attempt = "/attempts/" + parts[9];
    }
  } else if (!whole_name_matcher("[0-9]+")(run)) {
    throw bad_input(formats::in_quotes(run) + " is neither a run's number nor its URL");
  } else if (!whole_name_matcher("(([A-Za-z0-9.:-]+/)?" + name + "/" + name + ")?")(repository)) {
    throw bad_input(formats::in_quotes(repository) + " is not [HOST/]OWNER/NAME");
  }
  strings request{"api",
                  formatted("repos/{}/{}/actions/runs/{}{}/jobs?per_page=100",
                            place[place.size() - 2], place.back(), number, attempt),
                  "--paginate"};
  if (place.size() == 3) request.insert(request.end(), {"--hostname", place[0]});
  return request;
}
}  // namespace

std::optional<outcome> outcome_named(std::string_view conclusion) {
  const auto word = lower_case(conclusion);
  if (word == "success") return outcome::passed;
  if (word == "failure" || word == "timed_out" || word == "startup_failure") return outcome::failed;
  if (word == "cancelled" || word == "stale") return outcome::cancelled;
  if (word == "skipped" || word == "neutral" || word == "action_required") return outcome::skipped;
  return word.empty() ? std::optional(outcome::missing) : std::nullopt;
}

std::vector<github_job> read_github_jobs(const std::string& path, const std::string& main_step) {
  job_list_reader reader(main_step);
  read_json_file(path, [&](json_value page) { reader.take(page); });
  return reader.finish();
}

std::vector<github_job> fetch_github_jobs(const std::string& run, const std::string& repository,
                                          const std::string& main_step) {
  auto reply = repo::gh(request_for_jobs(run, repository));
  if (!reply.status.succeeded()) {
    const auto complaint = repo::complaint_in(reply);
    if (reply.status.code == repo::needs_login) {
      throw bad_input("gh is not logged in. Run 'gh auth login', or in CI set GH_TOKEN.");
    }
    if (complaint.find("HTTP 404") != std::string::npos) {
      throw bad_input(formatted("gh finds no run {}: {}", run, complaint));
    }
    throw cannot_finish(formatted("gh could not list the jobs of run {}: {}", run, complaint));
  }
  job_list_reader reader(main_step);
  try {
    read_json_text(std::move(reply.output), [&](json_value page) { reader.take(page); });
  } catch (const bad_input& error) {
    throw cannot_finish(formatted("gh's reply is not what GitHub documents: {}", error.what()));
  }
  return reader.finish();
}
}  // namespace photofinish::ci
