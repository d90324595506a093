#include "protocol/channel.hpp"

#include <array>

namespace photofinish::protocol {
namespace {
// Room for the catalog of a million states.
constexpr std::size_t longest_message = std::size_t{256} << 20U;
}  // namespace

void channel::send(const message& content) {
  const std::string line = encode(content) + "\n";
  for (std::size_t sent = 0; sent < line.size();) {
    const auto count = ::send(m_socket.get(), &line[sent], line.size() - sent, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    if (count > 0) sent += static_cast<std::size_t>(count);
  }
}

message channel::receive(double deadline) {
  auto end = m_unread.find('\n');
  while (end == std::string::npos) {
    if (!wait_until_readable(m_socket.get(), deadline)) throw no_answer();
    std::array<char, 16384> chunk{};
    const auto count = ::recv(m_socket.get(), chunk.data(), chunk.size(), 0);
    if (count <= 0) throw closed();
    const auto searched = m_unread.size();
    if (searched > longest_message) throw violation("a message is over the limit of 256 MiB");
    m_unread.append(chunk.data(), static_cast<std::size_t>(count));
    end = m_unread.find('\n', searched);
  }
  const std::string line = m_unread.substr(0, end);
  m_unread.erase(0, end + 1);
  return decode(line);
}
}  // namespace photofinish::protocol
