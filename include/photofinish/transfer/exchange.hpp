#pragma once

#include <photofinish/transfer/channel.hpp>
#include <photofinish/transfer/codec.hpp>

#include <vector>

namespace photofinish::transfer {
/// A buffer with `algorithm::none` travels as it is, with no frame, checksum or copy.
struct outgoing {
  const void* data = nullptr;
  std::size_t bytes = 0;
  codec with;
};

/// Its size and codec must be those of the sender's buffer at the same position.
struct incoming {
  void* data = nullptr;
  std::size_t bytes = 0;
  codec with;
};

struct exchange_options {
  placement where;
  /// The raw bytes in one message, rounded down to whole chunks; the same on both ends. 0 means
  /// 1 MiB on the CPU, and on a GPU 2,048 chunks (3,072 for ANS) or at most 512 MiB.
  std::size_t segment_bytes = 0;
  /// How many segments are compressed at once, and how many decompressed, each by its own thread.
  /// 0 means 1 on the CPU and 4 on a GPU. There one thread decodes all of Zstd's that are waiting,
  /// up to twice as many, in one call.
  std::size_t lanes = 0;
};

/// After this, messages are still under way: the channel cannot be used again, and the exchange and
/// its buffers must outlive the transport.
struct peer_lost : std::runtime_error {
  peer_lost(const std::string& message, bool receiving)
      : std::runtime_error(message), was_receiving(receiving) {}
  bool was_receiving;
};

/// What the latest run did with one buffer. Segments that one call decodes share its time by size.
struct buffer_cost {
  std::size_t wire_bytes = 0;
  double lane_seconds = 0;  // of compressing or decompressing it, summed over its segments
};

/// What the latest run did with one segment.
struct sent_segment {
  std::size_t wire_bytes = 0;
  double ready_seconds = 0;     // from the start until it was compressed; 0 if it went raw
  std::size_t coded_bytes = 0;  // what the peer decodes it to; 0 if it went raw
};

/// Sends buffers to one peer while it receives others, any number of times. The constructor does
/// all the allocation: about the buffers' size again, in each direction, and nvCOMP's scratch. With
/// default settings that is up to 8.1 GiB for Zstd, and 1.1 GiB for another codec.
class exchange {
 public:
  /// @throws std::invalid_argument for settings that are out of range or unavailable.
  exchange(const std::vector<outgoing>& sent, const std::vector<incoming>& received,
           const exchange_options& options = {});
  exchange(exchange&&) noexcept;
  exchange& operator=(exchange&&) noexcept;
  ~exchange();

  /// The pipeline: a segment travels while later ones are compressed and earlier ones decompressed.
  /// @throws corrupt_frame once every message has arrived, so the peer is not left waiting.
  /// @throws peer_lost if no message is sent or received for `timeout_seconds`.
  void run(channel& link, double timeout_seconds = 60);

  /// The same work one stage at a time, in this order.
  void compress();
  void transfer(channel& link, double timeout_seconds = 60);
  void decompress();

  /// Repeats both of those at once, with no link: the least time that the pipeline can take.
  void compress_and_decompress();

  std::size_t largest_message_bytes() const;
  std::size_t segments_sent() const;
  std::size_t lanes() const;
  std::vector<buffer_cost> sending_costs() const;
  std::vector<buffer_cost> receiving_costs() const;
  std::vector<sent_segment> sending_timeline() const;  // in the order of sending

 private:
  class engine;
  std::unique_ptr<engine> m_engine;
};
}  // namespace photofinish::transfer
