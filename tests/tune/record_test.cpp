#include "tune/record.hpp"

#include "expectations.hpp"
#include "support/error.hpp"
#include "tune/replay.hpp"

namespace photofinish::tune {
namespace {
const std::string clean_record =
    "tpb,ld,status,score,record_version\n128,-1,ok,1.25000,1\n256,0,crashed,,1\n";

TEST(record, reads_what_it_writes_and_what_spreadsheets_make_of_that) {
  EXPECT_EQ(to_csv({{"tpb", "ld"}, {{{128, -1}, "ok", 1.25}, {{256, 0}, "crashed", {}}}}),
            clean_record);
  for (const auto& text : std::vector<std::string>{
           clean_record,
           "\xEF\xBB\xBFtpb;ld;Status;Score\r\n128;-1;ok;1,25\r\n\r\n256;0;crashed;",
           "My run\nscore,status,tpb,ld\n1.25,ok,128,-1\n,crashed,256,0\n",
       }) {
    EXPECT_EQ(to_csv(read_record(text, "r.csv")), clean_record);
  }
}

TEST(record, names_the_row_and_the_cause_of_a_mistake) {
  const std::map<std::string, std::string> causes{
      {"64.5,0,ok,1,1", "'tpb': '64.5' is not an integer"},
      {"64,0,ok,,1", "'score': '' is not a positive number"},
      {"64,0,ok,-2,1", "'score': '-2' is not a positive number"},
      {"128,-1,ok,1,1", "'tpb': this variant is listed twice"},
      {"64,0,ok,1,2", "'record_version': '2' is not a version"},
  };
  for (const auto& mistake : causes) {
    EXPECT_TRUE(throws_saying<bad_input>("r.csv: row 4, column " + mistake.second, [&] {
      read_record(clean_record + mistake.first, "r.csv");
    }));
  }
}

TEST(replay, counts_every_trial_up_to_the_first_within_one_percent) {
  const replay four(read_record("a,status,score\n1,ok,2\n2,ok,1.981\n3,ok,1.98\n4,hung,\n", "r"));
  EXPECT_EQ(four.near_best(), 2U);
  std::set<std::optional<std::size_t>> counts;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    counts.insert(four.trials_needed(strategy::random, seed, 4));
    counts.insert(four.trials_needed(strategy::model, seed, 2, 3));
  }
  EXPECT_THAT(counts, testing::ElementsAre(std::nullopt, 1U, 2U, 3U));
  EXPECT_TRUE(throws_saying<bad_input>("no variant in the record has a score", [] {
    return replay(read_record("a,status,score\n1,hung,\n", "r")).size();
  }));
}
}  // namespace
}  // namespace photofinish::tune
