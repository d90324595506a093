#include "saved/saved.hpp"

#include "compare/merge.hpp"
#include "report/report.hpp"
#include "results/lookup.hpp"
#include "support/cpu.hpp"
#include "support/error.hpp"
#include "support/format.hpp"

#include <atomic>
#include <thread>

namespace photofinish::saved {
namespace {
using results::both_sides;
using results::result_file;

/// A comparison leaves the file without a format.
void read_in_place(result_file& file, formats::samples samples) {
  auto content = formats::read(file.path, samples);
  if (auto* run = std::get_if<result_file>(&content)) file = std::move(*run);
}

void protect(const fs::path& input, const fs::path& report) {
  if (std::error_code error; fs::equivalent(input, report, error)) {
    throw bad_input(
        formatted("the report would overwrite {}, which is being read", input.string()));
  }
}

/// A folder may hold reports beside its runs.
void drop_comparisons(std::vector<compare::file_suite>& suites, const compare_request& asked) {
  for (auto& suite : suites) {
    for (const auto one : both_sides) {
      std::erase_if(suite.runs[one], [&](const result_file& file) {
        if (!file.format.empty()) protect(file.path, asked.report);
        if (file.format.empty() && !fs::is_directory(asked.paths[one].front())) {
          throw bad_input(file.path + " is a comparison, not a run; `photofinish show` shows it");
        }
        return file.format.empty();
      });
    }
  }
  std::erase_if(suites, [](const auto& suite) {
    return suite.runs.base.empty() && suite.runs.target.empty();
  });
}

/// Each file is known by its path so far. Of several errors, the first file's is thrown.
void read_all(const std::vector<result_file*>& files, formats::samples samples) {
  // More would gain little, and each holds a whole file in memory.
  constexpr std::size_t most_readers = 4;
  std::vector<std::exception_ptr> errors(files.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (auto index = next++; index < files.size(); index = next++) {
      try {
        read_in_place(*files[index], samples);
      } catch (...) {
        errors[index] = std::current_exception();
        next = files.size();
      }
    }
  };
  {
    std::vector<std::jthread> readers(std::min(usable_cores(), most_readers));
    for (auto& reader : readers) reader = std::jthread(work);
  }
  for (const auto& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

compare::side_description describe_side(const compare_request& asked, results::side one,
                                        const std::vector<compare::file_suite>& suites) {
  const auto& paths = asked.paths[one];
  compare::side_description side{.label = paths.front()};
  if (paths.size() > 1) side.label += formatted(" and {} more", paths.size() - 1);
  for (const auto& suite : suites) {
    for (const auto& file : suite.runs[one]) {
      if (side.machine.empty()) side.machine = machine_of(file);
      if (side.sha.empty()) side.sha = file.commit;
    }
  }
  return side;
}
}  // namespace

compare::comparison compare_paths(const compare_request& asked) {
  const auto paired = pair_files(asked.paths);
  std::vector<compare::file_suite> suites;
  std::vector<result_file*> files;
  suites.reserve(paired.size());
  for (const auto& [name, paths] : paired) {
    auto& suite = suites.emplace_back(name);
    for (const auto one : both_sides) {
      for (const auto& path : paths[one]) suite.runs[one].push_back({.path = path});
      for (auto& file : suite.runs[one]) files.push_back(&file);
    }
  }
  read_all(files, asked.samples);
  asked.filter.apply(files);
  drop_comparisons(suites, asked);

  auto result = compare_files(suites, asked.settings);
  for (const auto one : both_sides) result.sides[one] = describe_side(asked, one, suites);
  return result;
}

std::variant<result_file, compare::comparison> open(fs::path path, const state_filter& filter,
                                                    formats::samples samples,
                                                    const fs::path& report) {
  if (std::error_code error; fs::is_directory(path, error)) {
    if (!fs::exists(path / "comparison.json", error)) {
      throw bad_input(path.string() +
                      " has no comparison.json; name one race's own folder, or a file");
    }
    path /= "comparison.json";
  }
  protect(path, report);
  auto content = formats::read(path, samples);
  if (auto* file = std::get_if<result_file>(&content)) {
    filter.apply({file});
    return std::move(*file);
  }
  if (!filter.is_empty()) throw bad_input("a saved comparison is shown whole, without -b or -a");
  try {
    return report::read_comparison(std::get<formats::saved_comparison>(content).json);
  } catch (const bad_input& error) {
    throw bad_input(formatted("{}: {}", path.string(), error.what()));
  }
}

compare::comparison merge_paths(const std::vector<std::string>& paths, const fs::path& report) {
  std::vector<compare::comparison> shards;
  for (const auto& path : paths) {
    auto content = open(path, {}, formats::samples::leave, report);
    auto* const shard = std::get_if<compare::comparison>(&content);
    if (shard == nullptr) throw bad_input(path + " is one run, not a shard of a race");
    shard->folder = path;
    shards.push_back(std::move(*shard));
  }
  return compare::merge(std::move(shards));
}
}  // namespace photofinish::saved
