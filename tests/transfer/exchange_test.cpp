#include "places.hpp"
#include "support/wait.hpp"
#include "transfer/library/segments.hpp"

#include <photofinish/transfer/exchange.hpp>

#include <deque>

namespace photofinish::transfer {
namespace {
/// A rank's channel to itself, which completes messages after a random number of polls.
class loopback final : public channel {
 public:
  explicit loopback(workplace& place) : m_place(&place) {}

  void start_send(const void* data, std::size_t size) override {
    m_sends.push_back({nullptr, data, size});
    EXPECT_LE(m_sends.size() + m_delivered, window);
  }

  void start_receive(void* data, std::size_t capacity) override {
    m_receives.push_back({data, nullptr, capacity});
    EXPECT_LE(m_receives.size(), window);
  }

  bool finish_send() override {
    if (m_delivered == 0) return false;
    --m_delivered;
    return true;
  }

  std::optional<std::size_t> finish_receive() override {
    if (m_sends.empty() || m_random() % 3 != 0 || is_cut) return std::nullopt;
    auto message = m_sends.front();
    message.to = m_receives.front().to;
    EXPECT_LE(message.bytes, m_receives.front().bytes);
    m_place->copy({&message, 1});
    if (++messages == spoiled_message) m_place->fill(message.to, 8, 0);
    m_sends.pop_front();
    m_receives.pop_front();
    ++m_delivered;
    return message.bytes;
  }

  bool is_cut = false;
  int spoiled_message = 0;
  int messages = 0;

 private:
  workplace* m_place;
  std::deque<copy_order> m_sends;
  std::deque<copy_order> m_receives;
  std::size_t m_delivered = 0;
  std::minstd_rand m_random;
};

class Exchange : public on_each_processor {
 protected:
  void TearDown() override { m_blocks.clear(); }

  void add(bytes data, const codec& with) {
    m_sent.push_back({m_blocks.emplace_back(uploaded(data)).data(), data.size(), with});
    m_received.push_back({m_blocks.emplace_back(room(data.size())).data(), data.size(), with});
    m_data.push_back(std::move(data));
  }

  exchange make(std::size_t segment_bytes, std::size_t lanes) const {
    return {m_sent, m_received, {where(), segment_bytes, lanes}};
  }

  void expect_arrival() const {
    for (std::size_t at = 0; at < m_data.size(); ++at) {
      EXPECT_TRUE(downloaded(m_blocks[2 * at + 1], m_data[at].size()) == m_data[at]) << at;
      place->fill(m_received[at].data, m_received[at].bytes, 1);
    }
  }

 private:
  std::vector<bytes> m_data;
  std::vector<block<>> m_blocks;
  std::vector<outgoing> m_sent;
  std::vector<incoming> m_received;
};
INSTANTIATE_TEST_SUITE_P(Transfer, Exchange, both_processors, processor_name);

TEST_P(Exchange, AnyMixOfBuffersArrivesPipelinedAndInTurn) {
  auto kinds = algorithms();
  kinds.push_back(algorithm::none);
  loopback link(*place);
  const auto staged = GetParam() == processor::gpu ? through_pinned_memory(link) : nullptr;
  // The first exchange has no buffers, and each later one has one more.
  for (std::size_t buffers = 0; buffers < 12; ++buffers) {
    auto moving = make(random() % 40'000, 1 + random() % 4);
    moving.run(link);
    expect_arrival();
    moving.compress();
    moving.transfer(staged ? *staged : link);
    moving.decompress();
    expect_arrival();
    add(any_data(100'000), {kinds[buffers % kinds.size()], 4096 * (1 + random() % 3)});
  }
}

TEST_P(Exchange, ADamagedFrameIsReportedOnlyAfterEveryMessageAndTheNextRunIsSound) {
  add(sample("text", 100'000), {algorithm::lz4, 1000});
  auto moving = make(0, 0);
  moving = make(10'000, 2);
  loopback link(*place);
  link.spoiled_message = 2;
  EXPECT_THROW(moving.run(link), corrupt_frame);
  EXPECT_EQ(link.messages, 10);
  moving.run(link);
  expect_arrival();
  EXPECT_EQ(moving.sending_costs()[0].wire_bytes, moving.receiving_costs()[0].wire_bytes);
}

TEST_P(Exchange, WaitingZstdFramesOfAnyKindAreDecodedAndADamagedOneAmongThemIsReported) {
  add(sample("text", 95'003), {algorithm::zstd, 1000});
  add(sample("random", 30'001), {algorithm::zstd, 1000});
  add(sample("integers", 50'000), {algorithm::zstd, 4096});
  add(sample("text", 20'000), {algorithm::lz4, 1000});
  auto moving = make(10'000, 3);
  loopback link(*place);
  moving.compress();
  for (int spoiled = 1; spoiled <= static_cast<int>(moving.segments_sent()); ++spoiled) {
    link.spoiled_message = link.messages + spoiled;
    moving.transfer(link);
    EXPECT_THROW(moving.decompress(), corrupt_frame) << spoiled;
  }
  moving.transfer(link);
  moving.decompress();
  expect_arrival();
  for (const auto& cost : moving.receiving_costs()) EXPECT_GT(cost.lane_seconds, 0);
}

TEST_P(Exchange, TheTimelineHasEachMessageAndWhenItWasReady) {
  add(sample("text", 50'000), {algorithm::lz4, 1000});
  auto moving = make(10'000, 1);
  moving.compress();
  const double start = now();
  moving.compress();
  const double seconds = now() - start;

  const auto timeline = moving.sending_timeline();
  ASSERT_EQ(timeline.size(), 5);
  sent_segment so_far;
  for (const auto& segment : timeline) {
    EXPECT_GT(segment.ready_seconds, so_far.ready_seconds);
    EXPECT_EQ(segment.coded_bytes, 10'000);
    so_far = {so_far.wire_bytes + segment.wire_bytes, segment.ready_seconds};
  }
  EXPECT_LE(so_far.ready_seconds, seconds);
  EXPECT_EQ(so_far.wire_bytes, moving.sending_costs()[0].wire_bytes);
}

TEST_P(Exchange, ASilentPeerTimesOut) {
  add(sample("text", 1000), {algorithm::zstd});
  auto moving = make(0, 0);
  loopback link(*place);
  link.is_cut = true;
  EXPECT_THROW(moving.transfer(link), std::logic_error);
  EXPECT_THROW(moving.run(link, 0.02), peer_lost);
}

TEST_P(Exchange, APacedLinkIsNeverFasterThanItsRateEvenAfterARest) {
  add(sample("random", 300'000), {.chunk_bytes = 1000});
  auto moving = make(10'000, 0);
  loopback link(*place);
  const auto slow = paced(link, 1e7);
  for (int run = 0; run < 2; ++run) {
    const double start = now();
    moving.run(*slow);
    EXPECT_GE(now() - start, 0.03);
    expect_arrival();
    sleep_until(now() + 0.03);
  }
  EXPECT_THROW(paced(link, 0), std::invalid_argument);
}

TEST_P(Exchange, APacedLinkTakesEveryMessageWhileTheRealOneStalls) {
  add(sample("random", 100'000), {.chunk_bytes = 1000});
  auto moving = make(10'000, 0);
  loopback link(*place);
  link.is_cut = true;
  const auto slow = paced(link, 1e9);
  EXPECT_THROW(moving.run(*slow, 0.02), peer_lost);

  // With no more sends from the exchange, all ten are there to be received.
  link.is_cut = false;
  const auto spare = room(10'000);
  for (int message = 0; message < 10; ++message) {
    if (message >= static_cast<int>(channel::window)) link.start_receive(spare.data(), 10'000);
    for (int poll = 0; poll < 100 && !link.finish_receive(); ++poll) slow->finish_send();
  }
  EXPECT_EQ(link.messages, 10);
}

/// Each end works these out alone, so a change would part ends that different releases built.
TEST(TransferSegments, DefaultSizesAndTheOrderAreThoseThatWereReleased) {
  constexpr std::size_t mib = 1 << 20;
  const auto first_mebibytes = [](const codec& with, processor on) {
    // The pages are never touched.
    const block<> data(*std::pmr::new_delete_resource(), 600 * mib);
    const segment_list list({{data.data(), 600 * mib, with}},
                            {{on, std::pmr::new_delete_resource()}});
    std::vector<std::size_t> starts(std::min<std::size_t>(list.segments.size(), 5));
    for (std::size_t at = 0; at < starts.size(); ++at) {
      starts[at] = (list.segments[at].raw - data.data()) / mib;
    }
    return starts;
  };
  using enum algorithm;
  using testing::ElementsAre;
  for (const auto kind : {none, lz4, snappy, zstd, cascaded}) {
    EXPECT_THAT(first_mebibytes({kind}, processor::gpu), ElementsAre(0, 384, 128, 512, 256));
  }
  EXPECT_THAT(first_mebibytes({ans}, processor::gpu), ElementsAre(0, 576, 384, 192));
  EXPECT_THAT(first_mebibytes({lz4, mib}, processor::gpu), ElementsAre(0, 512));
  EXPECT_THAT(first_mebibytes({lz4}, processor::cpu), ElementsAre(0, 371, 142, 513, 284));
}
}  // namespace
}  // namespace photofinish::transfer
