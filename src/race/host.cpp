#include "race/host.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

#include <sys/utsname.h>

#include <thread>

namespace photofinish::race {
results::machine describe_host() {
  utsname system{};
  ::uname(&system);
  const auto lines = split(read_file("/proc/cpuinfo", 16 << 20), '\n');
  const auto field = [&](std::string_view name, std::string fallback) {
    for (const auto& line : lines) {
      if (line.starts_with(name)) return std::string(trimmed(line.substr(line.find(':') + 1)));
    }
    return fallback;
  };
  return {.cpu_name = field("model name", std::string(system.machine) + " CPU"),
          .cpu_vendor = field("vendor_id", "unknown vendor"),
          .architecture = system.machine,
          .cpu_cores = std::thread::hardware_concurrency()};
}
}  // namespace photofinish::race
