// One instantiation of a sort with its types erased, so that the tests are compiled only once.
#pragma once
#include <cuda_runtime_api.h>

#include <cstdint>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

enum class number_kind : std::uint8_t { natural, integer, floating };

struct key_field {
  int offset;
  int bytes;
  number_kind kind;
};

struct sort_order {
  bool descends = false;
  int begin_bit = 0;
  int end_bit = 0;
};

struct sort_call {
  void* keys[2];
  void* values[2];
  bool overwrites;
  int current;  // which arrays hold the items; a call updates it
  std::int64_t count;
  sort_order order;
  std::int64_t segments;
  const std::int32_t* begins;
  const std::int64_t* ends;
  cudaStream_t stream;
};

struct sort_subject {
  std::string name;
  std::vector<key_field> fields;  // the most significant first
  int key_bytes;
  int value_bytes;
  int threads;
  int tile;
  int large_bytes;
  std::function<cudaError_t(void* temp, std::size_t& temp_bytes, sort_call&)> sort;

  int key_bits() const {
    int bits = 0;
    for (const auto& field : fields) bits += 8 * field.bytes;
    return bits;
  }
};

inline void PrintTo(const sort_subject& subject, std::ostream* out) { *out << subject.name; }

/// Every kind of key, with a policy under which small inputs take the paths of large ones.
std::vector<sort_subject> sorts_by_type();
std::vector<sort_subject> segmented_sorts_by_type();

/// One for each entry of the tuning header.
std::vector<sort_subject> sorts_by_policy();
std::vector<sort_subject> segmented_sorts_by_policy();
