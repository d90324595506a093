#include "sort_reference.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace {
using widest = unsigned __int128;
using long_number = std::pair<widest, widest>;  // the high half first

widest ones(int bits) { return bits >= 128 ? ~widest{0} : (widest{1} << std::max(bits, 0)) - 1; }

widest mapped(const key_field& field, const unsigned char* key) {
  widest bits = 0;
  std::memcpy(&bits, key + field.offset, field.bytes);
  const widest sign = widest{1} << (8 * field.bytes - 1);
  if (field.kind == number_kind::natural) return bits;
  if (field.kind == number_kind::integer) return bits ^ sign;
  if (bits == sign) bits = 0;
  return bits ^ ((bits & sign) == 0 ? sign : ones(8 * field.bytes));
}

long_number rank_of(const sort_subject& subject, const sort_order& order,
                    const unsigned char* key) {
  widest high = 0;
  widest low = 0;
  for (const auto& field : subject.fields) {
    const int half = 4 * field.bytes;  // since one shift cannot go all the way
    high = high << half << half | low >> (128 - 2 * half);
    low = low << half << half | mapped(field, key);
  }
  const auto compared = [&](widest bits, int first) {
    return (order.descends ? ~bits : bits) & ones(order.end_bit - first) &
           ~ones(order.begin_bit - first);
  };
  return {compared(high, 128), compared(low, 0)};
}

void make_extreme(const key_field& field, unsigned char* key, std::mt19937_64& random) {
  const widest sign = widest{1} << (8 * field.bytes - 1);
  const widest choices[] = {0, 1, sign - 1, sign - 2};
  const widest bits = choices[random() % 4] + sign * (random() % 2);
  std::memcpy(key + field.offset, &bits, field.bytes);
}

byte_string random_bytes(std::size_t count, std::mt19937_64& random) {
  byte_string bytes(count);
  for (std::size_t at = 0; at < count; at += 8) {
    const auto word = random();
    std::memcpy(&bytes[at], &word, std::min<std::size_t>(8, count - at));
  }
  return bytes;
}
}  // namespace

host_items draw_items(const sort_subject& subject, std::int64_t count, key_pattern pattern,
                      std::mt19937_64& random) {
  host_items items{random_bytes(count * subject.key_bytes, random),
                   random_bytes(count * subject.value_bytes, random)};
  auto& keys = items.keys;
  const auto copy_first_key = [&](std::uint64_t which_bytes) {
    for (std::size_t at = 0; at < keys.size(); ++at) {
      const auto byte = at % subject.key_bytes;
      if ((which_bytes >> byte & 1) != 0) keys[at] = keys[byte];
    }
  };
  if (pattern == key_pattern::all_equal) copy_first_key(~std::uint64_t{0});
  if (pattern == key_pattern::some_bytes_constant) copy_first_key(random());
  for (int draw = 0; pattern == key_pattern::low_entropy && draw < 4; ++draw) {
    const auto mask = random_bytes(keys.size(), random);
    std::transform(keys.begin(), keys.end(), mask.begin(), keys.begin(), std::bit_and<>());
  }
  for (std::int64_t at = 0; pattern == key_pattern::extremes && at < count; ++at) {
    for (const auto& field : subject.fields)
      make_extreme(field, &keys[at * subject.key_bytes], random);
  }
  if (pattern == key_pattern::sorted) {
    sort_on_host(subject, {false, 0, subject.key_bits()}, {{0, count}}, host_items(items), items);
  }
  return items;
}

void sort_on_host(const sort_subject& subject, const sort_order& order,
                  const std::vector<item_range>& ranges, const host_items& from, host_items& to) {
  const std::int64_t key_bytes = subject.key_bytes;
  const std::int64_t value_bytes = subject.value_bytes;
  for (const auto& range : ranges) {
    std::vector<std::pair<long_number, std::int64_t>> ranked;
    for (auto at = range.begin; at < range.end; ++at) {
      ranked.emplace_back(rank_of(subject, order, &from.keys[at * key_bytes]), at);
    }
    std::stable_sort(ranked.begin(), ranked.end(),
                     [](const auto& left, const auto& right) { return left.first < right.first; });
    auto place = range.begin;
    for (const auto& [rank, at] : ranked) {
      std::copy_n(from.keys.begin() + at * key_bytes, key_bytes,
                  to.keys.begin() + place * key_bytes);
      std::copy_n(from.values.begin() + at * value_bytes, value_bytes,
                  to.values.begin() + place * value_bytes);
      ++place;
    }
  }
}
