// `emulate` as a grading script uses it: several files, a time limit, JSON, and signals.
#include <csignal>

#include "tests/harness/emulate_rig.h"

namespace gpufault {
namespace {

using ::testing::AllOf;
using ::testing::StartsWith;

class EmulateForACourse : public EmulateRig {
 protected:
  // In the script, $mistakes is the test program.
  [[nodiscard]] Outcome script(const std::string& commands) const {
    return shell("cd '" + scratch.path().string() + "'; mistakes='" + kMistakes + "'; " + commands);
  }
};

TEST_F(EmulateForACourse, BuildsSeveralFilesIntoOneProgram) {
  scratch.write("main.cpp", R"(#include <cstdio>
int run();
int main(int count, char** words) { std::printf("%d %d %s\n", run(), count, words[1]); })");
  scratch.write("a/part.cu", R"(__device__ int twice(int* cell);
__managed__ int cell = 21;
__global__ void call(int* at) { cell = twice(at); }
int run() {
  call<<<1, 1>>>(&cell);
  cudaDeviceSynchronize();
  call<<<1, 1>>>(nullptr);
  return cell;
})");
  scratch.write("b/part.cu", "__device__ int twice(int* cell) {\n  return 2 * *cell;\n}");
  const Outcome ran = script("\"$0\" emulate main.cpp a/part.cu b/part.cu -- data.cu");
  EXPECT_THAT(ran.output, AllOf(StartsWith("42 2 data.cu\n"), HasSubstr(" b/part.cu:2  return")));
  EXPECT_THAT(script("\"$0\" emulate main.cpp absent.cu").output,
              HasSubstr("there is no file 'absent.cu'"));
}

TEST_F(EmulateForACourse, WritesFindingsAsJson) {
  const Findings found = findings_of({kMistakes, "deferred"});
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].kind, "fault");
  EXPECT_EQ(found[0].severity, "error");
  EXPECT_THAT(found[0].message, StartsWith("cudaErrorIllegalAddress"));
  EXPECT_EQ(found[0].places.front(), marked_line("mistakes.cu", "atomic"));
  EXPECT_THAT(findings_of({kMistakes, "print", "wait"}), IsEmpty());
}

TEST_F(EmulateForACourse, AProgramThatNeverRanReplacesTheLastOnesFindings) {
  EXPECT_THAT(findings_of({kMistakes, "print", "wait"}), IsEmpty());
  const Findings found = findings_of({"absent.cu"});
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].kind, "not-run");
  EXPECT_EQ(found[0].severity, "error");
}

TEST_F(EmulateForACourse, RefusesBadFlagsBeforeItRunsAnything) {
  scratch.write("a.cu", "kept");
  for (const char* flags :
       {"--findings a.cu", "--findings absent/f.json", "--timeout soon", "--timeout 0"}) {
    const Outcome ran = script(std::string("\"$0\" emulate ") + flags + " echo started");
    EXPECT_EQ(ran.status, 2) << flags;
    EXPECT_THAT(ran.output, Not(HasSubstr("started")));
  }
  EXPECT_EQ(read_file(scratch.path() / "a.cu"), "kept");
}

TEST_F(EmulateForACourse, FindingsNeedNoRoomOnDisk) {
  EXPECT_EQ(script("ulimit -f 0; TMPDIR=/absent \"$0\" emulate --strict --error-exitcode 9 "
                   "\"$mistakes\" neighbour wait")
                .status,
            9);
}

TEST_F(EmulateForACourse, AProgramThatCannotRecordFindingsDoesNotRunUnchecked) {
  const Outcome ran =
      script(R"("$0" emulate env GPUFAULT_EMULATOR_FINDINGS=-1 "$mistakes" neighbour wait)");
  EXPECT_EQ(ran.status, 99);
  EXPECT_THAT(ran.output,
              AllOf(HasSubstr("findings are recorded"), Not(HasSubstr("nothing found"))));
}

TEST_F(EmulateForACourse, TheProgramGetsTheSignalsThatAShellWouldGiveIt) {
  for (const std::string before : {"", "trap '' HUP PIPE; "}) {
    const std::string show = "grep -E 'SigIgn|SigBlk' /proc/self/status 2>/dev/null";
    EXPECT_EQ(script(before + "\"$0\" emulate " + show).output, script(before + show).output);
  }
  EXPECT_THAT(script("{ \"$0\" emulate yes; echo \"status $?\" >&2; } | head -1").output,
              HasSubstr("status 141"));
}

TEST_F(EmulateForACourse, DiesOfTheInterruptThatKilledTheProgram) {
  const ProcessResult ran = gpufault({"emulate", "sh", "-c", "kill -INT 0; sleep 60"});
  EXPECT_EQ(ran.end, ProcessResult::End::kSignalled);
  EXPECT_EQ(ran.status, SIGINT);
  EXPECT_EQ(gpufault({"emulate", "sh", "-c", "trap 'exit 5' INT; kill -INT 0; sleep 60"}).status,
            5);
}

TEST_F(EmulateForACourse, ATimeoutOrAnInterruptSaysWhereTheKernelIs) {
  const Findings found = findings_of({"--timeout", "2", kMistakes, "endless", "wait"});
  EXPECT_EQ(last_run.status, 124);
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].kind, "timeout");
  EXPECT_THAT(found[0].details, ::testing::ContainsRegex("progress: block [123] of 3"));
  EXPECT_THAT(found[0].places, ElementsAre(marked_line("mistakes.cu", "endless loop"),
                                           marked_line("mistakes.cu", "endless launch")));
  EXPECT_THAT(script("timeout -s INT 2 \"$0\" emulate \"$mistakes\" endless wait").output,
              AllOf(HasSubstr("warning: interrupted, while a kernel was running"),
                    HasSubstr(marked_line("mistakes.cu", "endless loop"))));
}

// The pipe closes only when the last process that holds it has died.
TEST_F(EmulateForACourse, NothingOutlivesATimeoutOrEmulateItself) {
  EXPECT_THAT(
      script("{ \"$0\" emulate --timeout 0.2 sh -c 'sleep 600 & sleep 600'; echo \"status $?\"; } "
             "| cat")
          .output,
      AllOf(HasSubstr("error: timed out after 0.2 s, in host code"), HasSubstr("status 124")));
  EXPECT_EQ(script("sh -c 'export own=$$; exec \"$0\" emulate sh -c \"sleep 600 & kill -KILL "
                   "\\$own; sleep 600\"' \"$0\" | cat")
                .status,
            0);
}

TEST_F(EmulateForACourse, WhatFollowsTwoDashesIsTheProgramsOwn) {
  const ProcessResult ran = gpufault({"emulate", "--", "echo", "a", "--strict", "--help"});
  EXPECT_THAT(ran.output, HasSubstr("a --strict --help\n"));
  EXPECT_THAT(ran.output, Not(HasSubstr("meant for emulate")));
}

}  // namespace
}  // namespace gpufault
