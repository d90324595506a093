#include "ab/estimates.hpp"

#include "ab/gpu_needs.hpp"
#include "suites/first_contact.hpp"
#include "support/format.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace photofinish::ab {
namespace {
// Both sides of a state in one round, with a short set-up. Listing cannot tell the real figure.
constexpr double usual_state_seconds = 0.05;

std::string coverage_of(const race::entry& entered) {
  const auto& arguments = entered.description.arguments;
  if (entered.spec.is_command) return "a command, timed whole";
  if (!arguments.empty()) {
    return (entered.description.skimmed ? "skim, with " : "with ") + shell_line(arguments);
  }
  return entered.spec.skims == suites::skimming::never ? "every state"
                                                       : "the ends and the middle of each axis";
}

std::string key_of(const race::entry& entered) {
  return entered.spec.name + "\n" + coverage_of(entered);
}

void guess_from_listing(planned_suite& planned, suites::suite_spec spec,
                        const suites::conditions& under) {
  spec.programs.base.reset();
  const double started = now();
  // Any other program may take --help for an order to do its work.
  const auto& program = spec.programs.target;
  if (started >= under.budget_end || !program ||
      !suites::kind_by_content(program->arguments.front()))
    return;
  const auto found = suites::discover(spec, under);
  if (found.a_side_failed) {
    planned.problem = found.obstacle;
    return;
  }
  if (!found.unmatched.empty())
    planned.problem =
        formatted("suite {} has no benchmark {}", spec.name, join(found.unmatched, ", "));
  const auto states = found.driver->states().size();
  if (spec.skims != suites::skimming::never && found.left_out.empty()) {
    planned.coverage = "every state";
  }
  planned.states = states;
  planned.may_time_a_gpu &= gpu_timed_states(*found.driver) > 0;
  // Listing starts two processes, as a round does.
  planned.seconds = static_cast<double>(stats::rounds_to_call_a_change(states)) *
                    (now() - started + usual_state_seconds * static_cast<double>(states));
}
}  // namespace

suite_durations durations_of(const race::race& finished) {
  suite_durations taken;
  for (const auto& lane : finished.lanes()) {
    taken[key_of(lane.entered)] = {lane.tallies.size(), lane.seconds};
  }
  return taken;
}

past_durations::past_durations(fs::path file) : m_file(std::move(file)) {
  if (!fs::exists(m_file)) return;
  try {
    const auto saved = json::parse(read_file(m_file, 64 << 20));
    saved.at("suites").get_to(m_states_and_seconds);
    if (!saved.at("build").is_null()) m_build_seconds = saved.at("build").get<double>();
  } catch (const json::exception&) {
    m_states_and_seconds.clear();
  }
}

planned_suite past_durations::estimate(const race::entry& entered,
                                       const suites::conditions* lister) const {
  planned_suite planned{.name = entered.spec.name, .coverage = coverage_of(entered)};
  planned.picks_its_own_gpus = picks_its_own_gpus(entered);
  planned.may_time_a_gpu = entered.spec.may_use_gpu && !entered.spec.is_command;
  if (const auto past = m_states_and_seconds.find(key_of(entered));
      past != m_states_and_seconds.end()) {
    std::tie(planned.states, planned.seconds) = past->second;
    planned.was_timed = true;
  } else if (lister != nullptr && !entered.spec.is_command) {
    try {
      guess_from_listing(planned, entered.spec, *lister);
    } catch (const bad_input& error) {
      planned.problem = error.what();
    } catch (const suites::out_of_budget&) {
      return planned;
    }
  }
  return planned;
}

void past_durations::record_build(double seconds) {
  m_build_seconds = seconds;
  save();
}

void past_durations::record_race(const suite_durations& taken) {
  for (const auto& [suite, duration] : taken) m_states_and_seconds[suite] = duration;
  save();
}

void past_durations::save() const {
  if (m_file.empty()) return;
  write_file(m_file,
             json_text({{"build", or_null(m_build_seconds)}, {"suites", m_states_and_seconds}}));
}
}  // namespace photofinish::ab
