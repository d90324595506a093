#pragma once

#include "protocol/messages.hpp"
#include "support/descriptor.hpp"
#include "support/wait.hpp"

#include <string>

namespace photofinish::protocol {
struct closed : std::runtime_error {
  closed() : std::runtime_error("the other process closed the connection") {}
};

struct no_answer : std::runtime_error {
  no_answer() : std::runtime_error("the other process did not answer in time") {}
};

/// Messages over a socket, one per line.
class channel {
 public:
  explicit channel(descriptor socket) : m_socket(std::move(socket)) {}

  /// Sending to a process that is gone is no error: the next `receive` finds that out.
  void send(const message& content);

  /// @throws closed, no_answer or violation.
  message receive(double deadline = never);

 private:
  descriptor m_socket;
  std::string m_unread;
};
}  // namespace photofinish::protocol
