#include "device/named_range.hpp"

// Toolkits that come as separate packages may be installed without NVTX.
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>

namespace photofinish::device {
namespace {
nvtxDomainHandle_t domain() {
  static auto* const handle = nvtxDomainCreateA("photofinish");
  return handle;
}
}  // namespace

named_range::named_range(const std::string& name) {
  const nvtxEventAttributes_t range{.version = NVTX_VERSION,
                                    .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
                                    .messageType = NVTX_MESSAGE_TYPE_ASCII,
                                    .message = {.ascii = name.c_str()}};
  nvtxDomainRangePushEx(domain(), &range);
}

named_range::~named_range() { nvtxDomainRangePop(domain()); }
}  // namespace photofinish::device
#else
photofinish::device::named_range::named_range(const std::string& /*name*/) {}
photofinish::device::named_range::~named_range() = default;
#endif
