#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>

namespace photofinish {
/// The user's flags or files are wrong.
struct bad_input : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The request was sound, but the work could not be completed.
struct cannot_finish : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct interrupted : cannot_finish {
  interrupted() : cannot_finish("interrupted") {}
};

[[noreturn]] inline void throw_errno(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}
}  // namespace photofinish
