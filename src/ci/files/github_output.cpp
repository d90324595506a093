#include "ci/files/github_output.hpp"

#include "support/files.hpp"
#include "support/process.hpp"

namespace photofinish::ci {
void set_step_outputs(const std::string& lines) {
  const auto file = environment_variable("GITHUB_OUTPUT");
  if (!file.empty()) write_all(open_for_appending(file).get(), lines, file);
}
}  // namespace photofinish::ci
