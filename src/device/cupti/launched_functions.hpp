#pragma once

#include <cupti_callbacks.h>

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace photofinish::device::cupti {
/// Notes which function each launch runs, so that the driver can be asked for its local memory.
/// An activity record has only what was "reserved", which is not documented to count the stack
/// frame, where spills go.
class launched_functions {
 public:
  /// @throws unavailable
  launched_functions();
  launched_functions(const launched_functions&) = delete;
  launched_functions& operator=(const launched_functions&) = delete;
  ~launched_functions();

  /// Nothing for a kernel that only a graph has launched.
  std::optional<std::uint32_t> local_bytes(std::uint32_t correlation, const std::string& symbol);

 private:
  static void CUPTIAPI on_launch(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId call,
                                 const void* details);

  CUpti_SubscriberHandle m_subscriber = nullptr;
  decltype(&cuptiUnsubscribe) m_unsubscribe;
  std::mutex m_mutex;
  std::map<std::uint32_t, CUfunction> m_by_correlation;
  std::map<std::string, CUfunction> m_by_symbol;
};
}  // namespace photofinish::device::cupti
