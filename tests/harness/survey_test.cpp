// The real questions, on the emulator.
#include <re2/re2.h>

#include "harness/compare/survey_diff.h"
#include "harness/wire/layout.h"
#include "tests/harness/survey_rig.h"

namespace gpufault {
namespace {

class EmulatedSurvey : public SurveyRig<Rig> {
 protected:
  Survey ask(Words arguments) {
    arguments.insert(arguments.end(), {"--backend", "emulator"});
    const SurveyOutcome outcome = survey(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    EXPECT_THAT(outcome.output, HasSubstr("Back end: emulator"));
    return outcome.survey;
  }

  static std::string answer_to(const Survey& asked, const std::string& group,
                               const std::string& start) {
    for (const SurveyAnswer& entry : asked.answers) {
      if (entry.group == group && entry.question.starts_with(start)) return entry.answer;
    }
    return "no such question";
  }
};

TEST_F(EmulatedSurvey, AsksThousandsOfSteadyQuestionsInFewProcesses) {
  const Survey whole = ask({});
  EXPECT_TRUE(whole.complete);
  EXPECT_GE(whole.answers.size(), 5000U);
  EXPECT_LT(whole.refusals, 150);
  EXPECT_LT(whole.processes - whole.refusals, 90);  // a GPU adds its health check, and any crashes
  const RE2 well_formed(R"(\d+( .*)?|not emulated)");
  const RE2 address(R"(0x[0-9a-f]{6}|\b\d{12})");
  for (const SurveyAnswer& entry : whole.answers) {
    SCOPED_TRACE(entry.group + ": " + entry.question + ": " + entry.answer);
    EXPECT_TRUE(RE2::FullMatch(entry.answer, well_formed));
    EXPECT_FALSE(entry.group.starts_with("faults/"));
    // A kernel's bits and digits may look like anything, and only a race for the CPU may vary.
    EXPECT_TRUE(entry.group.starts_with("device/") || !RE2::PartialMatch(entry.answer, address));
    EXPECT_TRUE(!entry.varies || entry.group.find("/behind-") != std::string::npos);
  }

  // These follow from NVIDIA's documents, and show that each state is really brought about.
  const auto expect = [&](const char* group, const char* question, const char* answer) {
    EXPECT_THAT(answer_to(whole, group, question), ::testing::StartsWith(answer)) << group;
  };
  expect("no-gpu/runtime-calls", "cudaGetDeviceCount(", "100 ");
  expect("no-gpu/before-init", "cuDeviceGetCount(", "3 ");
  expect("runtime/healthy", "cudaGetLastError(", "0 last=0");
  expect("runtime/pending-error", "cudaGetLastError(", "101 last=0");
  expect("runtime/capture-global", "cudaStreamSynchronize(s)", "900 last=900 capture=2 end=901");
  expect("runtime/capture-other-thread", "cudaMalloc(&o.device, 256)", "900 ");
  expect("runtime/capture-relaxed", "cudaMalloc(&o.device, 256)", "0 ");
  expect("runtime/behind-same-stream", "cudaStreamSynchronize(s)", "0 last=0 waits");
  expect("runtime/forked-child", "cudaMalloc(&o.device, 256)", "3 ");
  expect("driver/no-context", "cuCtxSynchronize(", "201");
  expect("driver/destroyed-context", "cuCtxSynchronize(", "709");
  expect("device/instructions", "abs.s16 {0,ffff,8000,1,7fff,", "0 0 1 8000 1 7fff ");
  expect("device/printf-heap-shared", R"(device_printf("%-5d|%05d")", "0 returns=2 [1    |00002]");
  const auto returns_early = [](const SurveyAnswer& entry) {
    return entry.question == "cudaStreamQuery(s)" && entry.answer == "600 last=0 returns";
  };
  EXPECT_TRUE(std::ranges::any_of(whole.answers, returns_early));

  // Groups share processes, yet one gives the same answers by itself.
  const Survey part = ask({"graph-edits", "driver/sizes-and-limits"});
  const SurveyDifference difference = compare_surveys(part, whole);
  EXPECT_EQ(std::ssize(part.answers), difference.same);
  EXPECT_GT(difference.same, 200);
}

TEST_F(EmulatedSurvey, FaultsNeedTheirFlagAndAreCounted) {
  EXPECT_THAT(gpufault({"survey", "--dry-run", "--backend", "emulator"}).output,
              HasSubstr("\nfaults: 0\n"));
  EXPECT_THAT(gpufault({"survey", "--dry-run", "--backend", "emulator", "--faults"}).output,
              HasSubstr("\nfaults: 10\n"));
  EXPECT_THAT(survey({"faults"}).output, HasSubstr("needs --faults"));

  const Survey faulted = ask({"faults", "--faults"});
  EXPECT_EQ(faulted.processes - faulted.refusals, 10);
  EXPECT_TRUE(std::ranges::all_of(faulted.answers, &SurveyAnswer::was_asked));
  EXPECT_EQ(answer_to(faulted, "faults/runtime-dead-context", "cudaMalloc(&o.device, 256)"),
            "700 last=700");
  EXPECT_EQ(answer_to(faulted, "faults/driver-dead-context", "cuMemAlloc("), "700");
  EXPECT_THAT(answer_to(faulted, "faults/past-malloc", ""), ::testing::StartsWith("700 offset="));
}

TEST_F(EmulatedSurvey, AContextThatDiesUnexpectedlyEndsIt) {
  const fs::path built = BUILD_ROOT;
  add_case({.name = "unused"}, "mock-gpu-case");
  fs::create_symlink(built / layout::kSurveyDriver, root / layout::kSurveyDriver);
  scratch.write(layout::kSurveyRuntime,
                "#!/bin/sh\nLD_PRELOAD=libsurvey-dying-runtime.so:$LD_PRELOAD LD_LIBRARY_PATH=\"" +
                    (built / "cases/survey").string() + ":$LD_LIBRARY_PATH\" exec \"" +
                    (built / layout::kSurveyRuntime).string() + "\" \"$@\"\n");
  fs::permissions(root / layout::kSurveyRuntime, fs::perms::owner_all);
  const SurveyOutcome outcome = survey({"runtime", "--backend", "emulator"});
  EXPECT_EQ(outcome.status, 99);
  EXPECT_THAT(outcome.output, HasSubstr("the context died with error 700 at 'cudaStreamGetId("));
  EXPECT_FALSE(outcome.survey.complete);
  EXPECT_EQ(outcome.survey.processes - outcome.survey.refusals, 1);
  EXPECT_THAT(outcome.answers(), ::testing::Contains("0 last=0 then=700"));
}

TEST_F(EmulatedSurvey, ItsFileIsAnonymousOnRequestAndReplacesOnlyItsLike) {
  EXPECT_TRUE(ask({"entry-points"}).environment.host);
  EXPECT_FALSE(ask({"entry-points", "--anonymous"}).environment.host);
  const auto kept_aside = [&] {
    return std::ranges::count_if(fs::directory_iterator(scratch.path()), [&](const auto& entry) {
      return entry.path().string().starts_with(survey_file().string() + ".");
    });
  };
  const auto count = kept_aside();
  ask({"entry-points", "--anonymous"});
  EXPECT_EQ(kept_aside(), count);
  variables["CUDA_MODULE_LOADING"] = "EAGER";
  ask({"entry-points", "--anonymous"});
  EXPECT_EQ(kept_aside(), count + 1);

  EXPECT_THAT(survey({"nonsense"}).output, HasSubstr("no group matches 'nonsense'"));
  scratch.write("survey.json", "my notes");
  EXPECT_EQ(survey({"entry-points"}).status, 2);
  EXPECT_EQ(read_file(survey_file()), "my notes");
}

}  // namespace
}  // namespace gpufault
