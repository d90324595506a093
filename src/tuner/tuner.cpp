#include "tuner/tuner.hpp"

#include "dispatch/slurm.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "tuner/confirm/confirming.hpp"
#include "tuner/confirm/writing.hpp"
#include "tuner/search/recording.hpp"
#include "tuner/search/searching.hpp"

#include <algorithm>

namespace photofinish::tuner {
namespace {
void check_request(const request& asked) {
  if (!asked.record_file.empty()) check_writable(asked.record_file);
  dispatch::check_flags(asked.slurm_jobs > 0, !asked.sbatch_options.empty(),
                        asked.gpu.index || asked.most_gpus);
  if (asked.slurm_jobs > 0) dispatch::check_slurm(asked.sbatch_options);
}

repo::repository repository_of(const fs::path& benchmark) {
  try {
    return repo::repository(fs::canonical(benchmark).parent_path());
  } catch (const bad_input&) {
    throw bad_input(
        formatted("{} is not in a usable git working tree, which tells the tuner what "
                  "its sources are. `git init` makes one",
                  benchmark.string()));
  }
}

std::vector<results::gpu_description> gpus_to_share(const request& asked) {
  if (asked.slurm_jobs > 0) return {};
  return race::gpu_guard(asked.gpu).idle_gpus(asked.most_gpus);
}

/// One run of the command. What can be wrong with the user's files shows before the search.
class tuning_run {
 public:
  explicit tuning_run(const request& asked)
      : m_asked(asked),
        m_source(read_file(asked.benchmark, most_source_bytes)),
        m_result{
            .variants = tune::read_space(m_source, asked.benchmark),
            .strategy = asked.chosen_strategy(),
            .seed = asked.seed,
            .tolerance = asked.tolerance,
            .budget = asked.budget,
            .trials_file = asked.trials_file.empty() ? trials::usual_file() : asked.trials_file},
        m_repository(repository_of(asked.benchmark)),
        m_recipe(read_recipe(m_repository.root(), asked.benchmark, m_source, asked.overrides)),
        m_template(asked.template_file.empty() ? ""
                                               : read_file(asked.template_file, most_source_bytes)),
        m_trials(m_result.trials_file),
        m_cache(m_repository, asked.cache) {
    m_result.header = m_recipe.header;
    if (const auto all = m_result.variants.list(tune::most_exhausted))
      m_result.space_size = all->size();
  }

  tuning run() {
    const auto gpus = gpus_to_share(m_asked);
    hire({});
    const auto machine = m_workers->ask<survey>(survey_order{}, never);
    const double started = now();
    m_deadline = started + m_asked.budget;
    m_result.sm = m_asked.sm.value_or(machine.sm);
    if (m_result.sm == 0 && m_recipe.uses("sm")) {
      throw bad_input("the build needs {sm}, and no GPU tells its architecture. Give --sm");
    }
    try {
      lay_out_sources();
      start_first_builds(!machine.gpu.name.empty());
      build_base();
      list_cells();
      if (gpus.size() > 1 && !m_grid.survey.times_the_host) {
        progress::say(formatted("Tuning on {} GPUs", gpus.size()));
        hire(gpus);
      }
      if (m_grid.survey.times_the_host && m_asked.slurm_jobs == 0) await_first_builds();
      progress::step("Measuring base");
      m_baseline =
          measure_base(*m_workers, program_of(m_base, m_tree), m_grid, m_asked, m_deadline);
    } catch (const suites::out_of_budget&) {
      throw cannot_finish("the budget ran out before base was built and measured; raise --budget");
    }
    open_study();
    search_and_confirm();
    m_workers.reset();
    progress::clear();
    deliver();
    m_result.seconds = now() - started;
    return m_result;
  }

 private:
  fs::path folder() const { return m_cache.folder() / "tune"; }

  void hire(const std::vector<results::gpu_description>& gpus) {
    m_workers.reset();
    m_workers = std::make_unique<crew>(m_asked, gpus, folder() / "workers");
  }

  void lay_out_sources() {
    if (!m_recipe.header.empty()) {
      m_header_text = read_file(m_recipe.root / m_recipe.header, most_source_bytes);
    }
    m_builder = std::make_unique<workshop>(m_recipe, m_result.sm, m_cache, folder() / "builds");
    m_tree = m_builder->lay_out(m_header_text, m_deadline);
  }

  /// A search that goes on has better to try than an opening, but must know base to choose it.
  void start_first_builds(bool has_gpu) {
    if (m_trials.has_tried(m_builder->digest())) return;
    const auto& variants = m_result.variants;
    const auto beside_base = jobs_for(m_asked, has_gpu) - 1;
    for (auto& values :
         opening_variants(m_asked, variants, m_header_text, m_result.sm, beside_base)) {
      m_first_builds.emplace_back(values,
                                  m_builder->start_variant(m_tree, variants.definitions(values)));
    }
  }

  void await_first_builds() {
    for (auto& [values, build] : m_first_builds) {
      if (!build.wait_until(m_deadline, build_timeout(m_base))) throw suites::out_of_budget();
    }
  }

  void build_base() {
    progress::step("Building base");
    m_base = m_builder->build_base(m_tree, m_deadline);
    if (m_base.failure.empty()) return;
    throw cannot_finish(formatted("base does not build: {}. The end of {}:{}", m_base.failure,
                                  m_base.build_log().string(), log_tail(m_base.build_log(), 15)));
  }

  void list_cells() {
    grid_maker maker(*m_workers, program_of(m_base, m_tree), m_recipe, m_asked, m_deadline);
    if (!maker.surveyed().may_use_gpu) m_result.sm = m_asked.sm.value_or(0);
    if (!m_recipe.header.empty()) {
      m_header.emplace(m_header_text, m_result.header, m_result.variants, maker.axis_names());
    }
    m_grid = maker.finish(m_header, m_result.sm);
    m_result.searched = m_grid.searched;
    m_result.unseen = m_grid.unseen;
    if (m_asked.template_file.empty()) return;
    m_form.emplace(m_template, m_asked.template_file, m_result.variants, m_grid.group_axes);
    // A type without a known size must not show only after the search.
    for (const auto& one : m_grid.groups) {
      for (const auto& axes : one.combinations) {
        m_form->render({.axes = axes, .values = variant(m_result.variants.knobs.size())});
      }
    }
  }

  void open_study() {
    const auto& listed = m_grid.survey;
    const auto gpu = listed.may_use_gpu ? listed.gpu : results::gpu_description{};
    m_result.study = {.benchmark = m_recipe.benchmark,
                      .digest = study_digest(m_builder->digest(), m_grid.settings()),
                      .gpu = gpu.name,
                      .driver = gpu.driver_version,
                      .cuda = gpu.cuda_version,
                      .toolkit = m_builder->tools().name,
                      .cpu = listed.times_the_host ? listed.cpu : ""};
    m_result.workers = m_workers->size();
    m_result.notes = m_baseline.notes;
    m_trials.open(m_result.study);
    for (const auto& seen : m_baseline.looks) m_trials.add("base", {"-DTUNE_BASE=1"}, seen);
  }

  void search_and_confirm() {
    const session context{
        m_asked, m_result.variants, m_header, *m_builder, *m_workers, m_tree, m_base,
        m_grid,  m_baseline};
    const double kept_back =
        m_asked.confirms
            ? std::clamp(seconds_to_confirm(context), 0.1 * m_asked.budget, 0.5 * m_asked.budget)
            : 0;
    scoreboard board(m_grid, m_baseline, m_asked.tolerance);
    m_result.resumed =
        search_until(m_deadline - kept_back, context, board, m_trials, std::move(m_first_builds));
    for (const auto& [values, record] : board.records()) {
      if (!record.was_tried()) continue;
      ++m_result.tried;
      ++m_result.outcomes[record.outcome_in(nullptr)];
      if (record.failure) m_result.failures.push_back({values, *record.failure});
    }
    if (m_result.tried == 0) {
      throw cannot_finish(formatted("the search ended before a variant was measured; raise {}",
                                    m_asked.most_variants == 0U ? "--max-variants" : "--budget"));
    }
    if (!m_asked.record_file.empty()) {
      write_records(m_asked.record_file, m_result.variants, m_grid, board);
    }
    if (m_result.strategy == tune::strategy::exhaustive && m_result.tried != m_result.space_size) {
      m_result.notes.emplace_back("Some variants are still untried. Run it again to go on.");
    }
    if (m_asked.confirms && !m_grid.unseen) {
      m_result.notes.emplace_back("There are no unseen cells. %UNSEEN% names some.");
    }
    m_result.groups = confirm_winners(context, board, m_deadline, m_result.notes);
  }

  void deliver() {
    for (auto& one : m_result.groups) {
      if (m_form) one.filled_template = filled_in(*m_form, one, m_result.sm);
    }
    if (const auto failed = m_result.count(group_status::failed); failed > 0) {
      m_result.unfinished = "no variant works in " + counted(failed, "group");
    } else if (m_asked.confirms && m_result.count(group_status::unconfirmed) > 0) {
      m_result.unfinished = "a winner's race did not finish";
    }
    if (!m_header || !m_asked.writes || m_result.count(group_status::confirmed) == 0) return;
    try {
      write_header(m_result, *m_header, m_recipe.root / m_recipe.header, m_grid.axis_names);
      m_result.is_written = true;
    } catch (const std::exception& error) {
      m_result.unfinished = formatted("the header was not written: {}", error.what());
    }
  }

  const request& m_asked;
  std::string m_source;
  tuning m_result;
  repo::repository m_repository;
  recipe m_recipe;
  std::string m_template;
  trials m_trials;
  workspace::cache m_cache;
  double m_deadline = 0;

  std::string m_header_text;
  std::unique_ptr<workshop> m_builder;
  source_tree m_tree;
  first_builds m_first_builds;
  built_program m_base;
  std::optional<tune::policy_header> m_header;
  std::optional<tune::user_template> m_form;
  grid m_grid;
  baseline m_baseline;
  std::unique_ptr<crew> m_workers;
};
}  // namespace

tuning run(const request& asked) {
  check_request(asked);
  try {
    return tuning_run(asked).run();
  } catch (const interrupted&) {
    throw cannot_finish("interrupted. The trials so far are kept; run it again to go on");
  }
}
}  // namespace photofinish::tuner
