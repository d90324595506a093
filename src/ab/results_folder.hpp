#pragma once

#include "compare/comparison.hpp"
#include "race/race.hpp"
#include "support/files.hpp"

#include <map>
#include <string>

namespace photofinish::ab {
inline constexpr const char* usual_results_name = "benchmark_compare";

/// `benchmark_compare/<time>/`, which ignores itself in git.
class results_folder {
 public:
  /// Creates a folder under `parent` that no other race has.
  /// @throws bad_input if it cannot.
  explicit results_folder(const fs::path& parent);
  /// One that an earlier process made.
  results_folder(const fs::path& path, std::string created_at);

  const fs::path& path() const { return m_path; }
  /// Relative if it is under the current folder.
  std::string as_typed() const;
  const std::string& created_at() const { return m_created_at; }

  fs::path build_log(results::side one) const;
  fs::path suite_log(const std::string& suite, results::side one);

  /// Writes the samples, if there was a race, and then the reports. Adds their paths to `result`.
  void save(compare::comparison& result, const race::race* raced);

  /// For a request that turned out to be bad before anything was measured.
  void discard() const;

 private:
  fs::path side_folder(results::side one) const;
  const std::string& file_stem(const std::string& suite);

  fs::path m_path;
  std::string m_created_at;
  std::map<std::string, std::string> m_stems;
};
}  // namespace photofinish::ab
