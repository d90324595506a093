#pragma once
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <random>
#include <utility>

#include "device_memory.hpp"

/// One entry of a tuning header, whatever the GPU.
template <const auto& Entries, std::size_t Index>
struct only_entry {
  static constexpr int item_bytes = Entries[Index].item_bytes;  // 0 for the fallback
  static constexpr auto choose(int /*sm*/, int /*item_bytes*/) { return Entries[Index].policy; }
};

template <const auto& Entries, std::size_t... Index>
testing::Types<only_entry<Entries, Index>...> list_entries(std::index_sequence<Index...>);

template <const auto& Entries>
using every_entry = decltype(list_entries<Entries>(std::make_index_sequence<std::size(Entries)>()));

template <typename T>
device_memory<T> upload(const std::vector<T>& items) {
  device_memory<T> copy(items.size());
  copy.write(0, items.data(), items.size());
  return copy;
}

template <typename T>
testing::AssertionResult same_items(const std::vector<T>& found, const std::vector<T>& expected) {
  const auto at = std::mismatch(found.begin(), found.end(), expected.begin(), expected.end());
  if (at.first == found.end() && at.second == expected.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "they differ from item " << at.first - found.begin();
}

class primitive_test : public testing::Test {
 protected:
  void SetUp() override {
    int devices = 0;
    if (const auto status = cudaGetDeviceCount(&devices); status != cudaSuccess) {
      GTEST_SKIP() << "needs a GPU: " << cudaGetErrorString(status);
    }
    m_stream = std::make_unique<own_stream>();
  }

  cudaStream_t stream() const { return m_stream->get(); }

  /// Runs `call(temp, temp_bytes)` with dirty, odd scratch that ends where its allocation does.
  template <typename Call>
  void run(Call call) const {
    std::size_t temp_bytes = 0;
    throw_if_failed(call(nullptr, temp_bytes));
    const device_memory<char> temp(temp_bytes + 1);
    temp.fill(0xEE);
    throw_if_failed(call(temp.data() + 1, temp_bytes));
    throw_if_failed(cudaStreamSynchronize(stream()));
  }

  template <typename Call>
  cudaError_t replay_twice(Call call) const {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    throw_if_failed(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal));
    const auto status = call();
    throw_if_failed(cudaStreamEndCapture(stream(), &graph));
    throw_if_failed(cudaGraphInstantiate(&ready, graph));
    for (int time = 0; time < 2; ++time) throw_if_failed(cudaGraphLaunch(ready, stream()));
    throw_if_failed(cudaGraphExecDestroy(ready));
    throw_if_failed(cudaGraphDestroy(graph));
    return status;
  }

  template <typename T>
  std::vector<T> contents(const device_memory<T>& memory) const {
    return download(memory.data(), memory.size(), stream());
  }

  std::size_t up_to(std::size_t most) { return m_random() % (most + 1); }

  /// As likely to have any number of binary digits.
  std::size_t of_any_scale(int most_bits) { return up_to(std::size_t{1} << up_to(most_bits)); }

  template <typename T>
  std::vector<T> random_items(std::size_t count) {
    std::vector<T> items(count);
    for (auto& item : items) item = static_cast<T>(m_random());
    return items;
  }

  std::mt19937_64 m_random{1};

 private:
  std::unique_ptr<own_stream> m_stream;
};
