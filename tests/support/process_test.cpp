#include "support/process.hpp"
#include "expectations.hpp"
#include "support/files.hpp"
#include "support/keeper.hpp"

#include <csignal>

namespace photofinish {
namespace {
captured shell(const std::string& script) {
  return run_and_capture({.arguments = shell_arguments(script)});
}

bool exists(pid_t process) { return keeper::parent_of(process).has_value(); }

TEST(Processes, ReportTheirOutputAndHowTheyEnded) {
  const auto result = shell("echo out; echo err >&2; exit 7");
  EXPECT_EQ(result.output, "out\n");
  EXPECT_EQ(result.errors, "err\n");
  EXPECT_EQ(result.status.describe(), "exited with status 7");
  EXPECT_EQ(shell("kill -SEGV $$").status.signal, SIGSEGV);
  EXPECT_EQ(run_and_capture({.arguments = {"/no/such/program"}}).status.start_error, ENOENT);
}

TEST(Processes, GetTheirFolderAndEnvironment) {
  const auto result =
      run_and_capture({.arguments = shell_arguments("pwd; echo $ADDED ${HOME-gone}"),
                       .directory = "/",
                       .environment = {{"ADDED", "yes"}, {"HOME", std::nullopt}}});
  EXPECT_EQ(result.output, "/\nyes gone\n");
}

TEST(Processes, TakeTheirDaemonsWithThem) {
  const auto daemon = std::stoi(shell("trap '' TERM; setsid sleep 60 & echo $!").output);
  EXPECT_FALSE(exists(daemon));
}

TEST(Processes, EndWithTheirOwnerEvenIfTheyIgnoreIt) {
  const auto [ours, theirs] = connected_sockets();
  std::string line(32, '\0');
  {
    child_process stubborn({.arguments = shell_arguments("trap '' TERM; sleep 60 & echo $!; wait")},
                           {.output = theirs.get()});
    ASSERT_GT(::read(ours.get(), line.data(), line.size()), 0);
    EXPECT_TRUE(descends_from_us(std::stoi(line)));
    EXPECT_FALSE(stubborn.wait_until(now() + 0.01).has_value());
  }
  EXPECT_FALSE(exists(std::stoi(line)));
  EXPECT_FALSE(descends_from_us(::getppid()));
}

TEST(Files, AreReplacedWholeAndReadWithinALimit) {
  const auto folder = fs::path(testing::TempDir()) / std::to_string(::getpid());
  write_file(folder / "a/b.txt", "one\ntwo\nthree\n");
  EXPECT_EQ(log_tail(folder / "a/b.txt", 2), "\n    two\n    three");
  write_file(folder / "a/b.txt", "new");
  EXPECT_EQ(read_file(folder / "a/b.txt", 3), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "a"), {}), 1);
  EXPECT_TRUE(throws_saying<bad_input>("limit", [&] { read_file(folder / "a/b.txt", 2); }));
  EXPECT_TRUE(throws_saying<std::system_error>("No space", [] { write_file("/dev/full", "x"); }));
  fs::remove_all(folder);
}
}  // namespace
}  // namespace photofinish
