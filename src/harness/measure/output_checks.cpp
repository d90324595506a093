#include "harness/measure/output_checks.hpp"

#include "device/runtime.hpp"
#include "support/format.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

namespace photofinish::harness {
namespace {
constexpr std::size_t chunk_bytes = std::size_t{4} << 20U;

/// One to one for a given hash, so a change in a single word always shows. std::hash would be free
/// to differ between the two sides' standard libraries.
std::uint64_t mixed(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
  return hash ^ (hash >> 29U);
}
}  // namespace

void require_right_output(const std::function<bool()>& check) {
  try {
    if (check()) return;
  } catch (const std::exception& error) {
    throw wrong_output(error.what());
  }
  throw wrong_output("its check returned false");
}

void add_to_digest(nvbench::state& state, std::string_view bytes) {
  auto& digest = state.get_outcome().output_digest;
  std::uint64_t hash = mixed(digest.empty() ? 1 : std::stoull(digest, nullptr, 16), bytes.size());
  const auto word_at = [&](std::size_t at, std::size_t size) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], size);
    return word;
  };
  std::size_t at = 0;
  for (; at + 8 <= bytes.size(); at += 8) hash = mixed(hash, word_at(at, 8));
  if (at < bytes.size()) hash = mixed(hash, word_at(at, bytes.size() - at));
  digest = formatted("{:016x}", hash);
}

void add_memory_to_digest(nvbench::state& state, const void* data, std::size_t bytes) {
  std::vector<char> copy(state.get_device() ? std::min(bytes, chunk_bytes) : 0);
  std::size_t done = 0;
  do {
    const char* chunk = static_cast<const char*>(data) + done;
    const auto size = std::min(bytes - done, chunk_bytes);
    if (!copy.empty()) {
      device::check(cudaMemcpy(copy.data(), chunk, size, cudaMemcpyDefault),
                    "reading the output to digest");
      chunk = copy.data();
    }
    add_to_digest(state, {chunk, size});
    done += size;
  } while (done < bytes);
}
}  // namespace photofinish::harness
