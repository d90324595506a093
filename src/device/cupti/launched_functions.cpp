#include "device/cupti/launched_functions.hpp"

#include "device/cupti/library.hpp"
#include "device/runtime.hpp"

#include <cupti.h>

#include <array>

namespace photofinish::device::cupti {
namespace {
template <typename Parameters>
CUfunction function_in(const void* parameters) {
  return static_cast<const Parameters*>(parameters)->f;
}

struct launch_call {
  CUpti_CallbackId id;
  CUfunction (*function)(const void* parameters);
};

// The runtime's launches pass through these too.
constexpr std::array<launch_call, 6> launch_calls{{
    {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, function_in<cuLaunchKernel_params>},
    {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz, function_in<cuLaunchKernel_ptsz_params>},
    {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx, function_in<cuLaunchKernelEx_params>},
    {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz, function_in<cuLaunchKernelEx_ptsz_params>},
    {CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel,
     function_in<cuLaunchCooperativeKernel_params>},
    {CUPTI_DRIVER_TRACE_CBID_cuLaunchCooperativeKernel_ptsz,
     function_in<cuLaunchCooperativeKernel_ptsz_params>},
}};
}  // namespace

launched_functions::launched_functions() : m_unsubscribe(PHOTOFINISH_CUPTI(cuptiUnsubscribe)) {
  try {
    PHOTOFINISH_CUPTI_CALL(cuptiSubscribe, &m_subscriber, on_launch, this);
    for (const auto& call : launch_calls) {
      PHOTOFINISH_CUPTI_CALL(cuptiEnableCallback, 1, m_subscriber, CUPTI_CB_DOMAIN_DRIVER_API,
                             call.id);
    }
  } catch (const std::runtime_error& error) {
    if (m_subscriber != nullptr) m_unsubscribe(m_subscriber);
    throw unavailable(error.what());
  }
}

launched_functions::~launched_functions() { m_unsubscribe(m_subscriber); }

// CUPTI forbids CUDA calls in here, so the function is only noted.
void launched_functions::on_launch(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId call,
                                   const void* details) {
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API) return;
  const auto& launch = *static_cast<const CUpti_CallbackData*>(details);
  if (launch.callbackSite != CUPTI_API_ENTER) return;
  auto& seen = *static_cast<launched_functions*>(self);
  const std::scoped_lock lock(seen.m_mutex);
  for (const auto& known : launch_calls) {
    if (known.id != call) continue;
    auto* const function = known.function(launch.functionParams);
    seen.m_by_correlation[launch.correlationId] = function;
    if (launch.symbolName != nullptr) seen.m_by_symbol[launch.symbolName] = function;
  }
}

std::optional<std::uint32_t> launched_functions::local_bytes(std::uint32_t correlation,
                                                             const std::string& symbol) {
  CUfunction function = nullptr;
  {
    const std::scoped_lock lock(m_mutex);
    // A graph's kernels share the correlation of the graph's launch, but may be known by name.
    if (m_by_symbol.contains(symbol)) function = m_by_symbol[symbol];
    if (m_by_correlation.contains(correlation)) function = m_by_correlation[correlation];
  }
  return function == nullptr ? std::nullopt : local_bytes_per_thread(function);
}
}  // namespace photofinish::device::cupti
