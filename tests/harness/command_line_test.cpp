#include "tests/harness/rig.h"

namespace gpufault {
namespace {

using CommandLine = Rig;

TEST_F(CommandLine, BadInputGetsOneLineAndRunsNothing) {
  const std::vector<std::pair<Words, std::string>> mistakes{
      {{"asert-bad-lable"}, "did you mean 'assert-bad-label'?"},
      {{"OUT_OF_BOUNDS_WRITE"}, "did you mean 'out-of-bounds-write'?"},
      {{"pin-device"}, "did you mean 'pin-device-memory'?"},
      {{"a\x1b[2J\n"}, R"('a\x1b[2J\x0a')"},
      {{"--backend", "gpu"}, "--backend takes one of auto, cuda, emulator, not 'gpu'"},
      {{"--repeat", "0"}, "--repeat takes a whole number from 1"},
      {{"--repeat", "2.5"}, "not '2.5'"},
      {{"--timeout", "nan"}, "--timeout takes a number"},
      {{"--delay-us", "500001"}, "from 0 to 500000"},
      {{"--device", "1,1"}, "twice"},
      {{"--device", "4"}, "the last visible device is 3"},
      {{"--launch", "sync"}, "--launch takes one of async, blocking"},
      {{"--frobnicate"}, "--frobnicate"},
      {{"--out", "/no/such/folder/run.json"}, "cannot write '/no/such/folder/run.json': No such"},
      {{"--out", "/tmp"}, "not of a folder"},
  };
  for (auto [arguments, message] : mistakes) {
    arguments.insert(arguments.begin(), {"--backend", "emulator"});
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.output, HasSubstr(message));
    EXPECT_EQ(std::ranges::count(outcome.output, '\n'), 1) << outcome.output;
    EXPECT_EQ(outcome.json, "");
  }
}

TEST_F(CommandLine, EveryHelpShowsExamples) {
  for (const Words& arguments :
       {Words{"--help"}, Words{"run", "--help"}, Words{"list", "-h"}, Words{"latency", "-h"},
        Words{"costs", "-h"}, Words{"diff", "-h"}, Words{"report", "-h"}, Words{"codes", "-h"}}) {
    const ProcessResult help = gpufault(arguments);
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.output, HasSubstr("Examples:\n  gpufault "));
  }
  EXPECT_EQ(gpufault({}).status, 2);
  EXPECT_EQ(gpufault({"rnu"}).status, 2);
  EXPECT_THAT(gpufault({"rnu", "--fixed"}).output, HasSubstr("there is no command 'rnu'"));
}

TEST_F(CommandLine, ListSelectsByNameFamilyOrGlob) {
  const std::string listed = gpufault({"list", "pinning", "stub-*", "assert-bad-label"}).output;
  for (const char* name : {"pin-device-memory", "stub-driver", "assert-bad-label"}) {
    EXPECT_THAT(listed, HasSubstr(name));
  }
  EXPECT_THAT(listed, Not(HasSubstr("misaligned-address")));
}

TEST_F(CommandLine, ListAsJsonKeepsItsKeys) {
  std::string json = gpufault({"list", "--json", "assert-bad-label"}).output;
  std::erase_if(json, [](char letter) { return letter == ' ' || letter == '\n'; });
  for (const char* part : {R"({"cases":[{"name":"assert-bad-label")", R"("hazard":"context")",
                           R"("evidence":"documented")", R"("errors":["cudaErrorAssert"])"}) {
    EXPECT_THAT(json, HasSubstr(part));
  }
}

TEST_F(CommandLine, ByDefaultEachRunGetsANewFileAndSaysWhere) {
  const Outcome outcome = shell(R"sh(cd "$(dirname "$1")"
      "$0" run no-driver --backend emulator && "$0" run no-driver --backend emulator && ls | wc -l)sh");
  EXPECT_THAT(outcome.output, HasSubstr("Result saved to gpufault-2"));
  EXPECT_THAT(outcome.output, ::testing::EndsWith("\n2\n"));
}

TEST_F(CommandLine, AFullDiskExits99AndStillShowsTheTable) {
  const Outcome outcome = emulate({"no-driver", "--out", "/dev/full"});
  EXPECT_EQ(outcome.status, 99);
  EXPECT_THAT(outcome.output, HasSubstr("cudaErrorInsufficientDriver (35)"));
  EXPECT_THAT(outcome.output, HasSubstr("No space left"));
  EXPECT_EQ(shell(R"("$0" list >/dev/full)").status, 99);
}

TEST_F(CommandLine, AReaderThatHasGoneDoesNotCostTheResult) {
  EXPECT_TRUE(shell(R"("$0" run no-driver --backend emulator --out "$1" | true)").result.complete);
  EXPECT_TRUE(
      shell(R"("$0" run no-driver --backend emulator --out "$1" >&- 2>&-)").result.complete);
}

TEST_F(CommandLine, APipeGetsPlainText) {
  EXPECT_EQ(emulate({"no-driver"}).output.find_first_of("\x1b\r"), std::string::npos);
}

TEST_F(CommandLine, ATerminalGetsProgressAndColourUnlessNoColorIsSet) {
  if (shell("command -v script").status != 0) GTEST_SKIP() << "needs script(1) for a terminal";
  const std::string on_terminal =
      R"(P="$0" script -qec '"$P" run no-driver --backend emulator --out /dev/null' /dev/null)";
  const std::string coloured = shell(on_terminal).output;
  EXPECT_THAT(coloured, HasSubstr("\r[1/1] no-driver"));
  EXPECT_THAT(coloured, HasSubstr("\x1b[32mpass\x1b[0m"));
  variables["NO_COLOR"] = "1";
  const std::string plain = shell(on_terminal).output;
  EXPECT_THAT(plain, HasSubstr("\r[1/1] no-driver"));
  EXPECT_THAT(plain, Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace gpufault
