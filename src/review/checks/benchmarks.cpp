#include "review/benchmark/rules.hpp"
#include "review/checks/checks.hpp"

namespace photofinish::review {
namespace {
/// Each once, however many programs include its header or expand its macro.
findings faults_of(const benchmark_sources& sources, const std::set<std::string>& programs) {
  findings all;
  std::set<std::string> seen;
  for (const auto& path : programs) {
    sources.read(path, [&](const program& source) {
      for (auto& one : faults_in(source)) {
        if (seen.insert(one.check + one.at.text()).second) all.push_back(std::move(one));
      }
    });
  }
  return all;
}
}  // namespace

void check_benchmarks(change& reviewed, findings& found) {
  std::set<std::string> programs;
  for (const auto& file : reviewed.files) {
    if (!is_cpp(file.path) || !reviewed.new_benchmarks().paths().contains(file.path)) continue;
    programs.merge(reviewed.new_benchmarks().programs_with(file.path));
  }
  if (programs.empty()) return;
  auto faults = faults_of(reviewed.new_benchmarks(), programs);
  if (faults.empty()) return;

  const auto old_path_of = [&](const std::string& path) {
    const auto* file = reviewed.find(path);
    return file == nullptr ? path : file->old_path;
  };
  std::set<std::string> old_programs;
  for (const auto& path : programs) old_programs.insert(old_path_of(path));
  // A problem's first words say what it is about. The rest may list names that have changed.
  const auto key_of = [](const finding& one, const std::string& path) {
    return one.check + path + one.problem.substr(0, one.problem.find(','));
  };
  std::map<std::string, int> old;
  for (const auto& one : faults_of(reviewed.old_benchmarks(), old_programs)) {
    ++old[key_of(one, one.at.file)];
  }
  // Of two that are alike, the one on a line that was left alone is the old one.
  for (const bool is_added : {false, true}) {
    for (auto& one : faults) {
      const auto* file = reviewed.find(one.at.file);
      if ((file != nullptr && file->adds(one.at.line)) != is_added) continue;
      one.is_old = old[key_of(one, old_path_of(one.at.file))]-- > 0;
      if (one.is_old) one.level = severity::note;
      if (!one.is_old || file != nullptr) found.push_back(one);
    }
  }
}
}  // namespace photofinish::review
