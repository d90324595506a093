#include "tuner/worker/orders.hpp"

#include "support/json.hpp"

namespace photofinish::results {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(gpu_description, name, index, uuid, driver_version, cuda_version)
}

namespace photofinish::tuner {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(program, name, executable, directory, log)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(survey_order, program, arguments, timeout)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(listed_cell, key, label, benchmark, axes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(survey, gpu, sm, cpu, kind, may_use_gpu, uses_cuda_already,
                                   times_the_host, cells, axis_types, obstacle)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(cell_order, key, group, timeout, bar, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(look_order, program, arguments, kind, cells, gpu, may_use_gpu,
                                   may_have_company, is_thorough, start_timeout)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(cell_look, outcome, reason, seconds, samples, digest,
                                   longest_step)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(race_cell, group, is_unseen, is_bystander)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(race_order, base, target, selections, cells, tolerance, budget,
                                   timeout, seed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(raced_cell, label, is_unseen, base, target, speedup)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(verdict, finding, cause, cells, rounds, unusable_cells)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(objection, reason)

namespace {
using document = nlohmann::json;

std::string text_of(const document& content) {
  return content.dump(-1, ' ', false, document::error_handler_t::replace);
}

document document_in(const fs::path& file) { return document::parse(read_file(file, 1 << 30)); }

/// The alternative's index, then its value.
std::string text_of_alternative(const auto& content) {
  return text_of(document::array(
      {content.index(), std::visit([](const auto& value) { return document(value); }, content)}));
}

template <typename Variant, std::size_t Index = 0>
Variant alternative_in(const document& content) {
  if constexpr (Index + 1 < std::variant_size_v<Variant>) {
    if (content.at(0) != Index) return alternative_in<Variant, Index + 1>(content);
  }
  return content.at(1).get<std::variant_alternative_t<Index, Variant>>();
}
}  // namespace

const char* name(outcome of) {
  return std::array{"measured", "dropped", "skipped",     "build_failed",
                    "crashed",  "hung",    "wrong_output"}[static_cast<std::size_t>(of)];
}

std::string encode(const order& content) { return text_of_alternative(content); }
std::string encode(const answer& content) { return text_of_alternative(content); }
order read_order(const fs::path& file) { return alternative_in<order>(document_in(file)); }
answer read_answer(const fs::path& file) { return alternative_in<answer>(document_in(file)); }

std::string encode(const worker_settings& content) {
  return text_of({{"gpu", content.gpu.index.value_or(-1)},
                  {"patience", content.gpu.patience},
                  {"allow_busy", content.gpu.allow_busy},
                  {"is_one_of_several", content.is_one_of_several},
                  {"poll_seconds", content.poll_seconds},
                  {"most_idle_seconds", content.most_idle_seconds}});
}

worker_settings read_worker_settings(const fs::path& file) {
  const auto content = document_in(file);
  worker_settings settings{
      .gpu = {.patience = content.at("patience"), .allow_busy = content.at("allow_busy")},
      .is_one_of_several = content.at("is_one_of_several"),
      .poll_seconds = content.at("poll_seconds"),
      .most_idle_seconds = content.at("most_idle_seconds")};
  if (const int index = content.at("gpu"); index >= 0) settings.gpu.index = index;
  return settings;
}

std::string key_of(const results::state_id& id) {
  auto axes = document::object();
  for (const auto& axis : id.axes) axes[axis.name] = axis.value;
  return text_of(document::array({id.benchmark, axes}));
}

command command_of(const program& runs, const std::vector<std::string>& arguments) {
  command line{.arguments = arguments, .directory = runs.directory};
  line.arguments.insert(line.arguments.begin(), runs.executable);
  return line;
}

suites::suite_spec spec_of(const program& runs, const std::vector<std::string>& arguments) {
  return {.name = runs.name,
          .programs = {.target = command_of(runs, arguments)},
          .logs = {.base = runs.log, .target = runs.log}};
}
}  // namespace photofinish::tuner
