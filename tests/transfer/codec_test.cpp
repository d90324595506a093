#include "places.hpp"
#include "support/error.hpp"
#include "support/format.hpp"
#include "transfer/library/frame.hpp"

#include <cstring>

namespace photofinish::transfer {
namespace {
using testing::HasSubstr;
using testing::ThrowsMessage;

class Codec : public on_each_processor {
 protected:
  static constexpr std::size_t guard = 64;

  bytes encoded(const codec& settings, const bytes& data) {
    const auto capacity = frame_capacity(settings, data.size());
    const auto target = room(capacity + guard);
    const auto size = make_encoder(settings, data.size(), where())
                          ->encode(uploaded(data).data(), data.size(), target.data());
    EXPECT_LE(size, capacity);
    return before_guard(target, capacity, size);
  }

  bytes decoded(const codec& settings, const bytes& packed, std::size_t size) {
    const auto target = room(size + guard);
    make_decoder(settings, size, where())
        ->decode(uploaded(packed).data(), packed.size(), target.data(), size);
    return before_guard(target, size, size);
  }

 private:
  bytes before_guard(const block<>& target, std::size_t capacity, std::size_t size) const {
    auto all = downloaded(target, capacity + guard);
    EXPECT_EQ(bytes(all.end() - guard, all.end()), bytes(guard, std::byte{0x5a}));
    all.resize(size);
    return all;
  }
};
INSTANTIATE_TEST_SUITE_P(Transfer, Codec, both_processors, processor_name);

TEST_P(Codec, AnyDataComesBackUnderAnySettings) {
  for (const auto kind : algorithms()) {
    for (int attempt = 0; attempt < 40; ++attempt) {
      const auto settings = any_codec(kind);
      const auto data = attempt < 10 ? bytes(attempt, std::byte{1}) : any_data(300'000);
      const auto context =
          formatted("{} of {} bytes in chunks of {}; element {}, rle {}, delta {}, bitpack {}",
                    name(kind), data.size(), settings.chunk_bytes, settings.element_bytes,
                    settings.rle_passes, settings.delta_passes, settings.bitpack);
      SCOPED_TRACE(context);
      EXPECT_NO_THROW(EXPECT_TRUE(decoded(settings, encoded(settings, data), data.size()) == data));
    }
  }
}

TEST_P(Codec, IntegersShrinkAndNoiseHardlyGrows) {
  constexpr std::size_t size = 1 << 20;
  for (const auto kind : algorithms()) {
    EXPECT_LT(encoded({kind}, sample("integers", size)).size(), size * 2 / 3) << name(kind);
    EXPECT_LE(encoded({kind}, sample("random", size)).size(), size + 256) << name(kind);
  }
}

TEST_P(Codec, TheLargestChunkWorks) {
  const auto data = sample("repeats:16", largest_chunk_bytes + 1001);
  for (const auto kind : algorithms()) {
    const codec settings{kind, largest_chunk_bytes};
    EXPECT_TRUE(decoded(settings, encoded(settings, data), data.size()) == data) << name(kind);
  }
}

TEST_P(Codec, AFlippedBitAnywhereInAFrameIsCaught) {
  const auto data = sample("integers", 2500);
  for (const auto kind : algorithms()) {
    const codec settings{kind, 1024};
    const auto packed = encoded(settings, data);
    const auto decoder = make_decoder(settings, data.size(), where());
    const auto target = room(data.size());
    for (std::size_t at = 0; at < packed.size(); at += at < 64 ? 1 : 29) {
      auto spoiled = packed;
      spoiled[at] ^= std::byte{1} << random() % 8;
      EXPECT_THROW(
          decoder->decode(uploaded(spoiled).data(), packed.size(), target.data(), data.size()),
          corrupt_frame);
    }
  }
}

TEST_P(Codec, AFrameOfOtherSettingsOrCutShortIsRefused) {
  const auto data = sample("text", 5000);
  const codec settings{algorithm::lz4, 1024};
  const auto packed = encoded(settings, data);
  const auto says = [](const char* words) {
    return ThrowsMessage<corrupt_frame>(HasSubstr(words));
  };
  EXPECT_THAT([&] { decoded({algorithm::zstd, 1024}, packed, 5000); }, says("another codec"));
  EXPECT_THAT([&] { decoded(settings, packed, 4999); }, says("another codec"));
  EXPECT_THAT([&] { decoded(settings, {packed.begin(), packed.begin() + 16}, 5000); },
              says("short"));
  EXPECT_THAT([&] { decoded(settings, {packed.begin(), packed.end() - 16}, 5000); },
              says("checksum"));
}

TEST_P(Codec, AChunkOutsideItsFrameIsRefusedThoughTheChecksumIsRight) {
  const codec settings{algorithm::lz4, 1024};
  auto packed = encoded(settings, sample("text", 5000));
  const frame::entry outside{.offset = 1 << 30, .bytes = 100};
  std::memcpy(&packed[sizeof(frame::header)], &outside, sizeof outside);
  const auto checksum = frame::checksum(packed.data(), packed.size(), 1);
  std::memcpy(packed.data(), &checksum, sizeof checksum);
  EXPECT_THROW(decoded(settings, packed, 5000), corrupt_frame);
}

TEST_P(Codec, Lz4AndZstdFramesPassToAndFromTheCpu) {
  const auto data = sample("text", 200'001);
  for (const codec settings : {codec{algorithm::lz4}, codec{algorithm::zstd}}) {
    auto packed = encoded(settings, data);
    bytes back(data.size());
    make_decoder(settings, data.size())
        ->decode(packed.data(), packed.size(), back.data(), back.size());
    EXPECT_TRUE(back == data) << name(settings.kind);

    packed.resize(frame_capacity(settings, data.size()));
    packed.resize(
        make_encoder(settings, data.size())->encode(data.data(), data.size(), packed.data()));
    EXPECT_TRUE(decoded(settings, packed, data.size()) == data) << name(settings.kind);
  }
}

TEST_P(Codec, AChecksumIsTheSameAnywhereAndTellsTheOrderOfWords) {
  for (const std::size_t size : {0, 1, 8, 16383, 16384, 16385, 100'003}) {
    const auto data = sample("random", size);
    EXPECT_EQ(place->checksum(uploaded(data).data(), size), frame::checksum(data.data(), size));
  }
  EXPECT_NE(frame::checksum(std::array<std::uint64_t, 2>{1, 2}.data(), 16),
            frame::checksum(std::array<std::uint64_t, 2>{2, 1}.data(), 16));
}

TEST_P(Codec, MisuseIsRefused) {
  const auto space = room(4096);
  const auto encoder = make_encoder({algorithm::lz4}, 100, where());
  EXPECT_THROW(encoder->encode(space.data(), 101, space.data() + 1024), std::invalid_argument);
  EXPECT_THROW(encoder->encode(space.data(), 100, space.data() + 1025), std::invalid_argument);
  EXPECT_THROW(make_encoder({algorithm::none}, 100, where()), std::invalid_argument);
  EXPECT_THROW(make_encoder({algorithm::lz4, 1001}, 100, where()), std::invalid_argument);
  EXPECT_THROW(make_decoder({algorithm::lz4}, most_bytes_per_frame + 1, where()),
               std::invalid_argument);
}

TEST(TransferAllocators, ManagedMemoryIsRefusedBeyondWhatIsFree_gpu) {
  const auto chosen = choose_gpu(0);
  if (!chosen.gpu) GTEST_SKIP() << chosen.why_none;
  const auto total = chosen.gpu->memory_bytes;
  const auto refuses = ThrowsMessage<cannot_finish>(HasSubstr("refused"));
  // As one of many ranks it has a small share, so even a broken guard asks for little.
  const auto place = gpu_workplace({.allocator = allocator_kind::managed, .ranks_on_gpu = 1000});
  EXPECT_THAT([&] { block<>(place->memory(), total / 1000); }, refuses);
  const auto free = total - place->usage().value_or(gpu_usage{}).used_bytes;
  const block<> granted(place->memory(), free / 1500);
  EXPECT_THAT([&] { block<>(place->memory(), free / 1500); }, refuses);
}
}  // namespace
}  // namespace photofinish::transfer
