#include "support/pattern.hpp"

#include "support/error.hpp"
#include "support/format.hpp"

#include <regex.h>

#include <array>
#include <memory>

namespace photofinish {
std::function<bool(const std::string&)> whole_name_matcher(const std::string& pattern) {
  // POSIX would read it as a plain 'd', and quietly match nothing.
  if (pattern.find("\\d") != std::string::npos) {
    throw bad_input(formatted("in the regular expression '{}', write [0-9] for \\d", pattern));
  }
  auto compiled = std::make_unique<regex_t>();
  if (const int error = ::regcomp(compiled.get(), pattern.c_str(), REG_EXTENDED); error != 0) {
    std::array<char, 128> why{};
    ::regerror(error, compiled.get(), why.data(), why.size());
    throw bad_input(formatted("'{}' is not a regular expression: {}", pattern, why.data()));
  }
  const std::shared_ptr<regex_t> shared(compiled.release(), [](regex_t* expression) {
    ::regfree(expression);
    delete expression;
  });
  return [shared](const std::string& name) {
    regmatch_t longest{};
    return ::regexec(shared.get(), name.c_str(), 1, &longest, 0) == 0 && longest.rm_so == 0 &&
           longest.rm_eo == std::ssize(name);
  };
}
}  // namespace photofinish
