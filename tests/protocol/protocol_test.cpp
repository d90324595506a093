#include "expectations.hpp"
#include "protocol/channel.hpp"

namespace photofinish::protocol {
namespace {
// Programs built with earlier releases speak exactly these lines.
TEST(Protocol, VersionOneIsFixed) {
  for (
      const std::string line : {
          R"({"type":"hello","oldest":1,"newest":1,"release":"0.1.0"})",
          R"({"type":"welcome","version":1})",
          R"({"type":"catalog","states":[{"benchmark":"b","axes":[["N","4"]],"device":0}],"unmatched":["x"],"uses_cuda_already":false})",
          R"({"type":"refusal","reason":"no"})",
          R"({"type":"start","driver":true,"gpu":true,"cpu":3})",
          R"({"type":"started","gpu":"H200"})",
          R"({"type":"enter","state":1})",
          R"({"type":"ready","seconds_per_sample":0.5})",
          R"({"type":"measure","discarded":1,"kept":5})",
          R"({"type":"samples","seconds":[1.5e-06,0.25]})",
          R"({"type":"leave"})",
          R"({"type":"left","status":"skipped","reason":"why","elements":1,"bytes":2,"warning":""})",
          R"({"type":"quit"})",
      }) {
    EXPECT_EQ(encode(decode(line)), line);
  }
}

TEST(Protocol, TracesAreFixed) {
  for (
      const std::string line : {
          R"({"type":"enter","state":1,"trace":true})",
          R"({"type":"left","status":"measured","reason":"","elements":0,"bytes":0,"warning":"","trace":{"operations":[{"kind":"kernel","name":"f","launches":2.0,"seconds":0.5,"grid":[4,2,1],"block":[32,1,1],"registers":16,"static_shared_bytes":4,"dynamic_shared_bytes":8,"local_bytes":0},{"kind":"copy","name":"copy","launches":1.0,"seconds":0.25,"bytes":8}],"obstacle":""}})",
      }) {
    EXPECT_EQ(encode(decode(line)), line);
  }
}

TEST(Protocol, IgnoresKeysOfLaterReleases) {
  EXPECT_EQ(expect<enter>(decode(R"({"type":"enter","state":4,"later":true})")).state, 4);
}

TEST(Protocol, RejectsWhatItCannotRead) {
  for (const char* line : {"", "7", "{", R"({"type":"dance"})", R"({"type":"enter"})",
                           R"({"type":"samples","seconds":"fast"})"}) {
    EXPECT_THROW(decode(line), violation) << line;
  }
  EXPECT_TRUE(throws_saying<violation>("expected 'ready'", [] { expect<ready>(quit{}); }));
}

TEST(Protocol, PicksTheNewestVersionInCommon) {
  EXPECT_EQ(agree_on_version({.oldest = 1, .newest = 99}), newest_version);
  EXPECT_TRUE(
      throws_saying<violation>("upgrade", [] { agree_on_version({.oldest = 98, .newest = 99}); }));
}

TEST(Channel, TellsSilenceFromAClosedConnection) {
  auto [one, two] = connected_sockets();
  channel listener(std::move(one));
  {
    channel speaker(std::move(two));
    EXPECT_THROW(listener.receive(now()), no_answer);
    speaker.send(refusal{.reason = "two\nlines"});
    speaker.send(quit{});
  }
  listener.send(quit{});
  EXPECT_EQ(expect<refusal>(listener.receive()).reason, "two\nlines");
  EXPECT_STREQ(type_name(listener.receive()), "quit");
  EXPECT_THROW(listener.receive(), closed);
}
}  // namespace
}  // namespace photofinish::protocol
