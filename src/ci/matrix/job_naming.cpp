#include "ci/matrix/job_naming.hpp"

#include "ci/matrix/matrix_file.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <set>

namespace photofinish::ci {
namespace {
std::string name_from(const tag_values& tags) {
  static const std::set<std::string> built_in(built_in_tags().begin(), built_in_tags().end());
  const auto part = [&](const char* before, const std::string& tag, const char* after = "") {
    const auto found = tags.find(tag);
    return found == tags.end() ? std::string() : before + found->second + after;
  };
  auto setting = part("CTK", "ctk") + part(" ", "cxx") + part(" C++", "std") +
                 part(" py", "py_version") + part(" ctk-", "py_ctk_mode");
  for (const auto& [tag, value] : tags) {
    if (!built_in.contains(tag)) setting += " " + tag + "=" + value;
  }
  const auto extras = part(" sm{", "sm", "}") + part(" ", "cmake_options") + part(" ", "args");
  return printable(formatted("[{}] {}({}{}){}{}", setting, part("", "jobs"), part("", "cpu"),
                             part(", ", "gpu"), extras.empty() ? "" : ":", extras));
}

std::string runner_for(const tag_values& keys, const host_compiler& host, const catalog& known) {
  const auto gpu = keys.find("gpu");
  const auto usual =
      formatted("{}-{}-{}", host.family == "msvc" ? "windows" : "linux", keys.at("cpu"),
                gpu == keys.end() ? "cpu16" : "gpu-" + known.gpus.at(gpu->second).pool);
  const auto own = known.runner_labels.find(usual);
  return own == known.runner_labels.end() ? usual : own->second;
}
}  // namespace

planned_job named_job(const tag_values& keys, const strings& environment, const catalog& known) {
  const auto& type = known.job_types.at(keys.at("jobs"));
  const auto& project = known.projects.at(keys.at("project"));
  const auto& host = known.host_compilers.at(keys.at("cxx"));
  const auto& device = known.device_compilers.at(keys.at("cudacxx"));
  const bool is_nvcc = keys.at("cudacxx") == "nvcc";

  planned_job job{
      .group = printable(project.name + " " + device.name + (is_nvcc ? " " + host.name : "")),
      .runner = runner_for(keys, host, known),
      .tags = keys,
      .run = {{"project", keys.at("project")},
              {"job", keys.at("jobs")},
              {"prefix", type.prefix},
              {"args", type.arguments},
              {"cxx", host.exe},
              {"cudacxx", device.exe},
              {"container", host.container_tag + host.version}},
      .environment = environment};
  if (type.cuda_ext) job.run["cuda_ext"] = "true";

  auto& tags = job.tags;
  tags["jobs"] = type.name;
  tags["project"] = project.name;
  tags["cxx"] = host.name + host.version;
  if (type.uses_gpu) tags["gpu"] = known.gpus.at(keys.at("gpu")).name;
  job.name = name_from(tags);

  tags["cudacxx"] = device.name + (is_nvcc ? keys.at("ctk") : host.version);
  tags["cxx_family"] = host.name;
  tags["cudacxx_family"] = device.name;
  if (!environment.empty()) tags["environment"] = join(environment, " ");
  return job;
}
}  // namespace photofinish::ci
