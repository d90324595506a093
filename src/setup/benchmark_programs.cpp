#include "setup/benchmark_programs.hpp"

#include "support/text.hpp"
#include "workspace/program_glob.hpp"

#include <algorithm>
#include <set>

namespace photofinish::setup {
namespace {
using workspace::cmake_model;
using workspace::cmake_target;

constexpr std::size_t fewest_for_a_glob = 3;
constexpr std::size_t most_source_bytes = 4 << 20;
constexpr const char* separators = "_.-";

bool is_inside(const fs::path& folder, const fs::path& path) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

/// "benchmark", from -lbenchmark or "/a b/libbenchmark.so.1".
std::string library_name(const std::string& link_item) {
  const auto file = link_item.substr(link_item.rfind('/') + 1);
  const std::size_t start = file.starts_with("lib") ? 3 : (file.starts_with("-l") ? 2 : 0);
  return file.substr(start, file.find_first_of(".\" ", start) - start);
}

bool links_a_framework(const cmake_target& program) {
  static const std::set<std::string> frameworks{"benchmark", "benchmark_main", "nvbench",
                                                "nvbench_main"};
  return std::ranges::any_of(program.link_libraries, [](const auto& item) {
    return frameworks.contains(library_name(item));
  });
}

bool is_named_as_benchmark(const cmake_target& program) {
  const auto name = "_" + lower_case(program.name) + "_";
  return contains_any(name, {"bench", "_perf_", "_bm_"}) &&
         !contains_any(name, {"workbench", "testbench"});
}

/// Some projects link their tests to the framework too.
bool defines_benchmarks(const cmake_target& program) {
  return std::ranges::any_of(program.sources, [](const fs::path& source) {
    return fs::is_regular_file(source) && fs::file_size(source) <= most_source_bytes &&
           contains_any(read_file(source, most_source_bytes),
                        {"BENCHMARK", "NVBENCH_", "RegisterBenchmark"});
  });
}

/// A framework that is fetched or copied in brings benchmarks of its own.
bool is_someone_elses(const cmake_target& program, const fs::path& repository_root) {
  static const std::set<std::string> homes{"3rdparty",    "_deps",      "deps",
                                           "extern",      "external",   "third-party",
                                           "third_party", "thirdparty", "vendor"};
  if (!is_inside(repository_root, program.folder)) return true;
  auto folder = repository_root;
  for (const auto& part : program.folder.lexically_relative(repository_root)) {
    if (part == ".") break;
    folder /= part;
    if (homes.contains(lower_case(part.string())) || fs::exists(folder / ".git") ||
        fs::exists(folder / "include/benchmark/benchmark.h") ||
        fs::exists(folder / "nvbench/nvbench.cuh") || fs::exists(folder / "include/nvbench")) {
      return true;
    }
  }
  return false;
}

/// Empty if it is in neither the build nor the repository.
std::string with_placeholder(const fs::path& path, const cmake_model& model, const fs::path& root) {
  if (is_inside(model.build_folder(), path)) {
    return "{build}" + path.string().substr(model.build_folder().native().size());
  }
  return is_inside(root, path) ? "{source}" + path.string().substr(root.native().size()) : "";
}

/// From the whole words that the names start or end with: "*_NVBENCH", "bench_*", or "*".
std::string shared_pattern(const program_list& programs) {
  auto start = programs.front()->file.filename().string();
  auto end = start;
  for (const auto* program : programs) {
    const auto name = program->file.filename().string();
    while (!name.starts_with(start)) start.pop_back();
    while (!name.ends_with(end)) end.erase(0, 1);
  }
  start.resize(start.find_last_of(separators) + 1);
  end.erase(0, end.find_first_of(separators));
  return start + "*" + end;
}
}  // namespace

program_list benchmark_programs(const cmake_model& model, const fs::path& repository_root) {
  auto own = model.executables();
  std::erase_if(own, [&](const auto* program) {
    return is_someone_elses(*program, repository_root) ||
           with_placeholder(program->file, model, repository_root).empty();
  });
  const auto those = [&](const auto& test) {
    auto found = own;
    std::erase_if(found, [&](const auto* program) { return !test(*program); });
    return found;
  };
  auto found = those([](const cmake_target& program) {
    return links_a_framework(program) && defines_benchmarks(program);
  });
  // One that keeps its benchmarks in a library has only its name to go by.
  const auto named = those([&](const cmake_target& program) {
    return links_a_framework(program) && is_named_as_benchmark(program) &&
           std::ranges::count(found, &program) == 0;
  });
  found.insert(found.end(), named.begin(), named.end());
  if (found.empty()) found = those(links_a_framework);
  return found.empty() ? those(is_named_as_benchmark) : found;
}

std::vector<draft_suite> suites_for(const program_list& programs, const cmake_model& model,
                                    const fs::path& repository_root) {
  std::map<fs::path, program_list> by_folder;
  for (const auto* program : programs) by_folder[program->file.parent_path()].push_back(program);

  std::vector<draft_suite> suites;
  for (const auto& [folder, neighbours] : by_folder) {
    const auto place = with_placeholder(folder, model, repository_root);
    const auto pattern = place + "/" + shared_pattern(neighbours);
    program_list matched;
    if (const auto glob = workspace::program_glob::of({.executable = pattern})) {
      for (const auto& [path, maker] : glob->targets_in(folder, model)) matched.push_back(maker);
    }
    if (neighbours.size() >= fewest_for_a_glob &&
        std::ranges::is_permutation(matched, neighbours)) {
      // No target's name has a slash or a star, so this one is free.
      const auto name =
          by_folder.size() == 1 ? "benchmarks" : pattern.substr(pattern.find('/') + 1);
      suites.push_back({.name = name, .executable = pattern});
      continue;
    }
    for (const auto* program : neighbours) {
      suites.push_back({.name = program->name,
                        .executable = place + "/" + program->file.filename().string(),
                        .target = program->name});
    }
  }
  return suites;
}

bool uses_cuda(const cmake_model& model) {
  return std::ranges::any_of(model.targets(), [](const cmake_target* target) {
    return std::ranges::count(target->languages, "CUDA") > 0 ||
           std::ranges::any_of(target->link_libraries, [](const auto& item) {
             const auto name = library_name(item);
             return name.starts_with("cuda") || name == "nvbench" || name == "OpenCL" ||
                    contains_any(item, {"/cuda/", "/cuda-"});
           });
  });
}
}  // namespace photofinish::setup
