#include "host_ops.hpp"

#include <cstdio>
#include <string>

int main(int argc, char** argv) {
  namespace host = example::host;
  const std::string job = argc == 2 ? argv[1] : "";
  constexpr std::size_t side = 512;
  constexpr int repeats = 8;
  const auto in = host::test_values(job == "series" ? 1024 : side * side);
  auto out = in;

  std::uint64_t result = 0;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    if (job == "checksum") {
      result += host::checksum(in);
    } else if (job == "series") {
      host::series(in, out);
    } else if (job == "transpose") {
      host::transpose(in, out, side);
    } else {
      std::fputs("usage: host_tool checksum|series|transpose\n", stderr);
      return 2;
    }
  }
  std::puts(std::to_string(result + host::checksum(out)).c_str());
}
