#pragma once

#include "suites/launcher.hpp"

namespace photofinish::suites {
/// Has the dynamic loader record what one run loads, through any wrapper script, if the suite has
/// someone to vet that.
class library_trace {
 public:
  library_trace(const suite_spec& spec, side one, command& about_to_run);

  /// Call it after the run.
  void vet() const;

 private:
  const suite_spec* m_spec;
  side m_side;
  fs::path m_directory;
  temporary_folder m_records;
};
}  // namespace photofinish::suites
