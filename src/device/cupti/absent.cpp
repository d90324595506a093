// Takes the place of this folder's other files in a build without CUPTI.
#include "device/cupti.hpp"
#include "device/runtime.hpp"

namespace photofinish::device {
namespace {
constexpr const char* why = "this harness was built without CUPTI";
}

std::unique_ptr<work_trace> trace_work() { throw unavailable(why); }
std::unique_ptr<launch_trace> trace_launches() { throw unavailable(why); }
std::unique_ptr<memory_trace> trace_memory() { throw unavailable(why); }

counter_values read_counters(const std::vector<std::string>& /*metrics*/,
                             const std::function<void(const counted_region&)>& /*replay*/) {
  throw unavailable(why);
}
}  // namespace photofinish::device
