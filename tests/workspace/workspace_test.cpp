#include "expectations.hpp"
#include "support/process.hpp"
#include "workspace/config.hpp"
#include "workspace/placeholders.hpp"

namespace photofinish::workspace {
namespace {
constexpr const char* least = "[[suite]]\nname = 'a'\ncommand = 'true'\n";

testing::AssertionResult is_rejected(const std::string& text, const std::string& words) {
  return throws_saying<bad_input>(words, [&] { parse_config(text); });
}

TEST(Config, ReadsEveryKey) {
  const auto parsed = parse_config(R"(
    base = "upstream/main"
    upstream = "owner/name"
    [build]
    require = "test -n x"
    configure = "configure"
    command = "make {targets}"
    [[suite]]
    name = "strings"
    executable = "{build}/strings"
    args = ["--x"]
    env = { A = "b", THREADS = 4 }
    cwd = "data"
    targets = ["STRINGS"]
    paths = ["src/**"]
    skim = ["-a", "N=1"]
    gpu = false
    thresholds = { "contains.*" = 3, "contains_many" = 4.5 })");
  EXPECT_EQ(parsed.base, "upstream/main");
  EXPECT_EQ(parsed.upstream, "owner/name");
  EXPECT_EQ(parsed.build.command, "make {targets}");
  const auto& suite = parsed.suites.at(0);
  EXPECT_EQ(suite.env, (std::map<std::string, std::string>{{"A", "b"}, {"THREADS", "4"}}));
  EXPECT_EQ(suite.skim, (std::vector<std::string>{"-a", "N=1"}));
  EXPECT_FALSE(suite.gpu);
  EXPECT_EQ(suite.thresholds.find("contains"), 0.03);
  EXPECT_EQ(suite.thresholds.find("contains_many"), 0.045);
  EXPECT_EQ(suite.thresholds.find("not_contains"), std::nullopt);
}

TEST(Config, ReadsAFileSavedOnWindows) {
  const auto parsed =
      parse_config("\xEF\xBB\xBF[[suite]]\r\nname = 'a'\r\ncommand = '''\r\none\r\ntwo'''\r\n");
  EXPECT_EQ(parsed.suites.at(0).command, "one\ntwo");
}

TEST(Config, NamesTheLineAndTheCause) {
  const std::string suite = least;
  EXPECT_TRUE(is_rejected("", "no [[suite]]"));
  EXPECT_TRUE(is_rejected(suite + "target = ['x']", ":4: there is no key 'target'. Did you mean"));
  EXPECT_TRUE(is_rejected(suite + "args = '-x'", ":4: 'args' takes a list"));
  EXPECT_TRUE(is_rejected(suite + "executable = 'x'", "either 'executable' or 'command'"));
  EXPECT_TRUE(is_rejected(suite + "thresholds = { a = '3%' }", "number of percent"));
  EXPECT_TRUE(is_rejected(suite + "thresholds = { '*a(' = 3 }", ":4: '*a(' is not a regular"));
  EXPECT_TRUE(is_rejected(suite + suite, ":4: two suites are named 'a'"));
  EXPECT_TRUE(is_rejected("[suite]\nname = 'a'", "its own [[suite]]"));
  EXPECT_TRUE(is_rejected("\nbase = main", "photofinish.toml:2:"));
  EXPECT_TRUE(is_rejected("\xFF\xFE[", "UTF-16"));
}

TEST(Config, RefusesDeepNesting) {
  EXPECT_TRUE(is_rejected("a = " + std::string(100, '['), "nested"));
  std::string dotted;
  for (int i = 0; i < 50'000; ++i) dotted += "a.";
  EXPECT_TRUE(is_rejected(dotted + "a = 1", "over the limit"));
}

TEST(Placeholders, SurviveARealShellHoweverTheyAreQuoted) {
  const std::string path = "/a b/it's \"$HOME\" `x` \\;*";
  for (const std::string use : {"{build}/x", "\"{build}/x\"", "'{build}/x'", "{build}'/x'",
                                "\"$(printf %s {build})/x\"", "\"$(printf %s \"{build}\")/x\""}) {
    for (const std::string before : {"", "# it's a comment\n", ": \\\" '(' ;"}) {
      const auto script = expand_for_shell(before + "printf '<%s>' " + use, {{"build", {path}}});
      EXPECT_EQ(run_and_capture({.arguments = shell_arguments(script)}).output, "<" + path + "/x>")
          << script;
    }
  }
}

TEST(Placeholders, LeaveOtherBracesAlone) {
  const placeholders values{{"build", {"/b"}}, {"targets", {"x", "y z"}}};
  EXPECT_EQ(expand_for_shell("${build} {a,b} {targets}", values), "${build} {a,b} x 'y z'");
  EXPECT_EQ(expand("{build}/{build", values), "/b/{build");
}
}  // namespace
}  // namespace photofinish::workspace
