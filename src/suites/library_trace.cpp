#include "suites/library_trace.hpp"

#include "support/text.hpp"

#include <set>

namespace photofinish::suites {
library_trace::library_trace(const suite_spec& spec, side one, command& about_to_run)
    : m_spec(&spec),
      m_side(one),
      m_directory(about_to_run.directory),
      m_records(scratch_folder_for(spec)) {
  if (!spec.vet_libraries) return;
  about_to_run.environment["LD_DEBUG"] = "libs";
  about_to_run.environment["LD_DEBUG_OUTPUT"] = m_records.path() / "process";
}

void library_trace::vet() const {
  if (!m_spec->vet_libraries) return;
  constexpr std::string_view before_path = "calling init: ";
  std::set<fs::path> loaded;
  for (const auto& record : fs::directory_iterator(m_records.path())) {
    for (const auto& line : split(read_file(record, 256 << 20), '\n')) {
      const auto at = line.find(before_path);
      if (at != std::string::npos)
        loaded.insert(m_directory / line.substr(at + before_path.size()));
    }
  }
  m_spec->vet_libraries(m_side, {loaded.begin(), loaded.end()});
}
}  // namespace photofinish::suites
