// Inputs for the sorts, and what a host's stable sort makes of them.
#pragma once
#include <random>

#include "sort_subject.hpp"

using byte_string = std::vector<unsigned char>;

struct host_items {
  byte_string keys;
  byte_string values;
};

struct item_range {
  std::int64_t begin;
  std::int64_t end;
};

enum class key_pattern : std::uint8_t {
  uniform,
  low_entropy,
  all_equal,
  sorted,
  some_bytes_constant,
  extremes  // of each field: zeros of both signs, NaNs, the least and the greatest
};
inline constexpr int key_patterns = 6;

host_items draw_items(const sort_subject& subject, std::int64_t count, key_pattern pattern,
                      std::mt19937_64& random);

/// Sorts each range of `from` into the same range of `to`.
void sort_on_host(const sort_subject& subject, const sort_order& order,
                  const std::vector<item_range>& ranges, const host_items& from, host_items& to);
