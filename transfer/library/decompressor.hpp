#pragma once

#include "backends.hpp"
#include "lanes.hpp"
#include "segments.hpp"

namespace photofinish::transfer {
/// Decodes the segments that have arrived, on threads of its own.
class decompressor {
 public:
  decompressor(segment_list& arrivals, std::size_t lanes, placement where);

  /// Those that came raw are passed over.
  void add(std::size_t first_segment, std::size_t count);

  /// Waits for them all, and gives an exception that there was since the last call.
  std::exception_ptr drain();

 private:
  void decode_alone(std::size_t lane, std::size_t task);
  void decode_together(joint_decoder& coder, std::span<const std::size_t> tasks);

  segment_list* m_arrivals;
  std::vector<std::vector<std::unique_ptr<decoder>>> m_alone;  // by lane, and then by coding
  std::vector<std::unique_ptr<joint_decoder>> m_joint;
  std::deque<lane_pool> m_pools;  // the shared lanes, and then one for each joint decoder
  std::vector<std::size_t> m_pool_of_coding;
};
}  // namespace photofinish::transfer
