#include "clock.hpp"
#include "decompressor.hpp"

namespace photofinish::transfer {
namespace {
/// Segments of either direction have one type. Those that are sent are only read.
std::vector<incoming> as_writable(const std::vector<outgoing>& sent) {
  std::vector<incoming> buffers;
  buffers.reserve(sent.size());
  for (const auto& [data, bytes, with] : sent) {
    buffers.push_back({const_cast<void*>(data), bytes, with});
  }
  return buffers;
}

std::size_t lanes_for(const exchange_options& options) {
  if (options.lanes > 0) return options.lanes;
  return options.where.on == processor::gpu ? 4 : 1;
}

/// By lane, and then by coding.
using encoders = std::vector<std::vector<std::unique_ptr<encoder>>>;

encoders make_encoders(const segment_list& list, std::size_t lanes, placement where) {
  encoders made(list.codings.empty() ? 0 : std::min(lanes, list.segments.size()));
  for (auto& lane : made) {
    for (const auto& each : list.codings) {
      lane.push_back(make_encoder(each.settings, each.most_bytes, where));
    }
  }
  return made;
}

/// How far one direction's messages have got.
struct message_count {
  std::size_t total;
  std::size_t window;
  std::size_t started = 0;
  std::size_t finished = 0;

  bool has_room() const { return started < total && started - finished < window; }
  bool is_under_way() const { return finished < started; }
  bool is_done() const { return finished == total; }
};
}  // namespace

class exchange::engine {
 public:
  engine(const std::vector<outgoing>& sent, const std::vector<incoming>& received,
         const exchange_options& options)
      : out(as_writable(sent), options),
        in(received, options),
        lanes(lanes_for(options)),
        m_encoders(make_encoders(out, lanes, options.where)),
        m_compressing(m_encoders.size(), 1,
                      [this](auto lane, auto tasks) { encode(lane, tasks.front()); }),
        m_decompressing(in, lanes, options.where) {}

  void start_compressing() {
    m_compressing_began = steady_seconds();
    for (std::size_t at = 0; at < out.segments.size(); ++at) {
      if (!out.segments[at].coding) continue;
      out.segments[at].state = segment::progress::pending;
      m_compressing.add({&at, 1});
    }
  }

  void start_decompressing() { m_decompressing.add(0, in.segments.size()); }

  void finish_coding() {
    for (const auto& failure : {m_compressing.drain(), m_decompressing.drain()}) {
      if (failure) std::rethrow_exception(failure);
    }
  }

  /// No lane touches the caller's buffers after an exception.
  void move_messages(channel& link, double timeout, bool decodes_on_arrival) {
    try {
      poll_until_done(link, timeout, decodes_on_arrival);
    } catch (...) {
      m_compressing.drain();
      m_decompressing.drain();
      throw;
    }
  }

  segment_list out;
  segment_list in;
  std::size_t lanes;

 private:
  void encode(std::size_t lane, std::size_t task) {
    auto& piece = out.segments[task];
    const double start = steady_seconds();
    try {
      piece.message_bytes = m_encoders[lane][piece.coding.value_or(0)]->encode(
          piece.raw, piece.raw_bytes, piece.message);
    } catch (...) {
      piece.state = segment::progress::failed;
      throw;
    }
    const double end = steady_seconds();
    piece.lane_seconds = end - start;
    piece.ready_seconds = end - m_compressing_began;
    piece.state = segment::progress::ready;
  }

  bool advance_sending(channel& link, message_count& sends) {
    while (sends.has_room()) {
      const auto& piece = out.segments[sends.started];
      const auto state = piece.state.load();
      if (state == segment::progress::pending) break;
      if (state == segment::progress::failed) {
        finish_coding();
        throw std::logic_error("a segment that could not be compressed cannot be sent");
      }
      link.start_send(piece.message, piece.message_bytes);
      ++sends.started;
    }
    if (!sends.is_under_way() || !link.finish_send()) return false;
    ++sends.finished;
    return true;
  }

  bool advance_receiving(channel& link, message_count& receives, bool decodes_on_arrival) {
    for (; receives.has_room(); ++receives.started) {
      const auto& piece = in.segments[receives.started];
      link.start_receive(piece.message, piece.capacity);
    }
    const auto bytes = receives.is_under_way() ? link.finish_receive() : std::nullopt;
    if (!bytes) return false;
    auto& piece = in.segments[receives.finished];
    piece.message_bytes = *bytes;
    if (decodes_on_arrival) m_decompressing.add(receives.finished, 1);
    ++receives.finished;
    return true;
  }

  void poll_until_done(channel& link, double timeout, bool decodes_on_arrival) {
    message_count sends{out.segments.size(), link.send_window()};
    message_count receives{in.segments.size(), channel::window};
    double last_progress = steady_seconds();
    while (!sends.is_done() || !receives.is_done()) {
      const bool sent = advance_sending(link, sends);
      if (advance_receiving(link, receives, decodes_on_arrival) || sent) {
        last_progress = steady_seconds();
      } else if (steady_seconds() - last_progress > timeout) {
        const auto& stuck = receives.is_done() ? sends : receives;
        throw peer_lost("message " + std::to_string(stuck.finished + 1) + " of " +
                            std::to_string(stuck.total) +
                            (receives.is_done() ? " was not taken" : " did not arrive"),
                        !receives.is_done());
      } else {
        // Transports move data only while they are polled, so this cannot sleep.
        std::this_thread::yield();
      }
    }
    for (const auto& piece : in.segments) {
      if (!piece.coding && piece.message_bytes != piece.raw_bytes) {
        throw corrupt_frame("an uncompressed message was cut short");
      }
    }
  }

  encoders m_encoders;
  double m_compressing_began = 0;
  lane_pool m_compressing;
  decompressor m_decompressing;
};

exchange::exchange(const std::vector<outgoing>& sent, const std::vector<incoming>& received,
                   const exchange_options& options)
    : m_engine(std::make_unique<engine>(sent, received, options)) {}

exchange::exchange(exchange&&) noexcept = default;
exchange& exchange::operator=(exchange&&) noexcept = default;
exchange::~exchange() = default;

void exchange::run(channel& link, double timeout_seconds) {
  link.reserve(largest_message_bytes());
  m_engine->start_compressing();
  m_engine->move_messages(link, timeout_seconds, true);
  m_engine->finish_coding();
}

void exchange::compress() {
  m_engine->start_compressing();
  m_engine->finish_coding();
}

void exchange::transfer(channel& link, double timeout_seconds) {
  for (const auto& piece : m_engine->out.segments) {
    if (piece.state != segment::progress::ready) throw std::logic_error("call compress() first");
  }
  link.reserve(largest_message_bytes());
  m_engine->move_messages(link, timeout_seconds, false);
}

void exchange::decompress() {
  m_engine->start_decompressing();
  m_engine->finish_coding();
}

void exchange::compress_and_decompress() {
  m_engine->start_compressing();
  m_engine->start_decompressing();
  m_engine->finish_coding();
}

std::size_t exchange::largest_message_bytes() const {
  std::size_t largest = 0;
  for (const auto* list : {&m_engine->out, &m_engine->in}) {
    for (const auto& piece : list->segments) largest = std::max(largest, piece.capacity);
  }
  return largest;
}

std::vector<sent_segment> exchange::sending_timeline() const {
  std::vector<sent_segment> timeline;
  timeline.reserve(segments_sent());
  for (const auto& piece : m_engine->out.segments) {
    timeline.push_back(
        {piece.message_bytes, piece.ready_seconds, piece.coding ? piece.raw_bytes : 0});
  }
  return timeline;
}

std::size_t exchange::segments_sent() const { return m_engine->out.segments.size(); }
std::size_t exchange::lanes() const { return m_engine->lanes; }
std::vector<buffer_cost> exchange::sending_costs() const { return m_engine->out.costs(); }
std::vector<buffer_cost> exchange::receiving_costs() const { return m_engine->in.costs(); }
}  // namespace photofinish::transfer
