#pragma once

#include "ci/files/yaml.hpp"
#include "ci/markup.hpp"

#include <map>
#include <set>

namespace photofinish::ci {
/// The C++ standards that something supports. With none, it sets no bound.
using standards = std::set<int>;

struct host_compiler {
  std::string family;  // its key, such as "gcc"
  std::string name;
  std::string version;
  std::string exe;
  std::string container_tag;
  standards stds;
};

struct device_compiler {
  std::string name;
  std::string exe;
};

struct gpu_model {
  std::string name;
  std::string sm;
  std::string pool;
};

struct job_type {
  std::string name;
  bool uses_gpu = false;
  bool cuda_ext = false;
  std::string needs;
  std::string producer_ctk;  // for the job that it needs; empty for its own
  std::string prefix;
  std::string arguments;
};

struct matrix_project {
  std::string name;
  standards stds;
  std::map<std::string, strings> job_map;
};

/// What the values of a matrix's tags can name.
struct catalog {
  standards all_stds;
  standards stds_named;  // anywhere in the file
  std::map<std::string, standards> toolkits;
  std::map<std::string, host_compiler> host_compilers;  // by family and version: "gcc13"
  std::map<std::string, device_compiler> device_compilers;
  std::map<std::string, gpu_model> gpus;
  std::map<std::string, job_type> job_types;
  std::map<std::string, matrix_project> projects;
  std::map<std::string, std::string> runner_labels;

  /// By tag, each way to write a value, and its key above.
  std::map<std::string, std::map<std::string, std::string>> spellings;

  /// @throws bad_input if the tag has a table and the value is not in it.
  std::string key_for(const std::string& tag, const yaml_node& value) const;
};

/// @throws bad_input
catalog read_catalog(const yaml_node& root);
}  // namespace photofinish::ci
