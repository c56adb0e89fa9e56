// With no flag to ask for it, a command loses no file, leaks nothing and leaves nothing stale.
#include "harness/model/json.h"
#include "harness/model/shell_words.h"
#include "harness/runner/recorded_files.h"
#include "harness/wire/layout.h"
#include "tests/harness/mock_gpu_rig.h"

namespace gpufault {
namespace {

class SafeDefaults : public Rig {
 protected:
  [[nodiscard]] ProcessResult run_into_out(Words flags = {}) const {
    flags.insert(flags.begin(), {"run", "trap", "--backend", "emulator", "--out", out});
    return gpufault(flags);
  }

  [[nodiscard]] Words files_with(const std::string& text) const {
    Words names;
    for (const auto& file : fs::directory_iterator(scratch.path())) {
      if (read_file_if_present(file).find(text) != std::string::npos)
        names.push_back(file.path().filename());
    }
    return names;
  }

  std::string out = scratch.path() / "run.json";
  std::string junit = scratch.path() / "run.xml";
  std::string page = scratch.path() / "run.html";
};

TEST_F(SafeDefaults, EveryOutputReplacesOnlyAFileOfItsOwnKind) {
  ASSERT_EQ(run_into_out().status, 0);
  const Words quick{"run", "double-free", "--backend", "emulator"};
  const auto with = [](Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
  };
  const std::vector<Words> commands{with(quick, {"--out"}),
                                    with(quick, {"--out", "/dev/null", "--junit"}),
                                    with(quick, {"--out", "/dev/null", "--html"}),
                                    {"latency", "--backend", "emulator", "--repeat", "1", "--out",
                                     "/dev/null", "--benchmark-out"},
                                    {"report", out, "--format", "markdown", "--out"},
                                    {"report", out, "--format", "csv", "--out"},
                                    {"codes", "--out"},
                                    {"export", "trap", "--out"},
                                    {"diff", out, out, "--junit"},
                                    {"diff", out, out, "--html"}};
  const std::string file = scratch.path() / "output";
  for (const Words& command : commands) {
    SCOPED_TRACE(::testing::PrintToString(command));
    const std::string foreign = command.front() == "run" && command.size() == quick.size() + 1
                                    ? R"({"trials": "of a user's own"})"
                                    : read_file(out);
    for (const std::string& text : {foreign, std::string("<!DOCTYPE html>\n# notes\n")}) {
      scratch.write(file, text);
      EXPECT_EQ(gpufault(with(command, {file})).status, 2);
      EXPECT_EQ(read_file(file), text);
    }
    scratch.write(file, "");
    for (int turn = 0; turn < 2; ++turn) EXPECT_EQ(gpufault(with(command, {file})).status, 0);
  }
}

TEST_F(SafeDefaults, AResultFromAnotherEnvironmentIsKeptAside) {
  ASSERT_EQ(run_into_out().status, 0);
  EXPECT_THAT(run_into_out().output, Not(HasSubstr("is kept")));
  RunResult older = read_result_file(out);
  for (const char* driver : {"570.1", "575.2"}) {
    older.environment.driver = driver;
    scratch.write(out, to_json(older));
    EXPECT_THAT(run_into_out().output, HasSubstr(std::string("since its driver was ") + driver));
  }
  ASSERT_EQ(run_into_out().status, 0);
  EXPECT_EQ(files_with("\"trials\"").size(), 3U);
  for (const char* driver : {"\"570.1\"", "\"575.2\""})
    EXPECT_THAT(files_with(driver), ElementsAre(Not(::testing::EndsWith(".json"))));
}

TEST_F(SafeDefaults, NoEarlierFileStandsForARunThatWasRefusedOrKilled) {
  const std::string baseline = scratch.path() / "baseline.json";
  scratch.write(baseline, emulate({"trap"}).json);
  for (const Words& flags :
       {Words{"--known", "/no/such/list"}, Words{"no-such-case"}, Words{"--repeat", "x"},
        Words{"--no-such-flag"}, Words{"--wrap", "sh -c 'kill -KILL $PPID'"}}) {
    fs::remove(out + ".journal");
    ASSERT_EQ(run_into_out({"--junit", junit, "--html", page}).status, 0);
    ASSERT_EQ(gpufault({"diff", "--baseline", baseline, out}).status, 0);
    const std::string earlier = read_file(out);
    Words failing = flags;
    failing.insert(failing.end(), {"--junit", junit, "--html", page});
    EXPECT_FALSE(run_into_out(failing).succeeded());
    EXPECT_EQ(gpufault({"diff", "--baseline", baseline, out}).status, 1) << flags.front();
    EXPECT_EQ(read_file(junit) + read_file(page), "");
    EXPECT_THAT(files_with(earlier), Not(IsEmpty()));
  }
  // Whoever collects only the JSON files of the killed run gets no pass either.
  EXPECT_FALSE(read_result_file(out).complete);
}

TEST_F(SafeDefaults, NoEarlierFileStandsForAnyCommandWithATypo) {
  const std::string survey = scratch.path() / "survey.json";
  ASSERT_EQ(gpufault({"survey", "entry-points", "--backend", "emulator", "--out", survey}).status,
            0);
  ASSERT_EQ(run_into_out({"--html", page}).status, 0);
  const std::string earlier = read_file(page);
  for (const Words& command :
       {Words{"diff", "--html", page, out, out, "--latency", "x"},
        Words{"diff", "--html", page, survey, survey, "--selected"},
        Words{"diff", "--html", page, "12.4", "13.2"},
        Words{"report", "--out", page, out, "--typo"}, Words{"report", "--out", page},
        Words{"emulate", "--html", page, "--typo", "a.cu"},
        Words{"emulate", "--html", page, "--timeout", "x", "a.cu"},
        Words{"latency", "--html", page, "--typo"}, Words{"costs", "--html", page, "--typo"}}) {
    scratch.write(page, earlier);
    EXPECT_EQ(gpufault(command).status, 2);
    EXPECT_TRUE(read_file(page).empty()) << ::testing::PrintToString(command);
  }

  EXPECT_EQ(gpufault({"survey", "--device", "x", "--dry-run", "--out", survey}).status, 2);
  EXPECT_EQ(gpufault({"diff", "--baseline", survey, survey}).status, 0);
  EXPECT_EQ(gpufault({"survey", "--device", "x", "--out", survey}).status, 2);
  EXPECT_EQ(gpufault({"diff", "--baseline", survey, survey}).status, 1);

  // A mistyped command must cost no file of the user's own.
  scratch.write(page, "notes");
  EXPECT_THAT(gpufault({"run", "--html", page, "--typo"}).output, HasSubstr("--typo"));
  EXPECT_EQ(read_file(page), "notes");
}

TEST_F(SafeDefaults, ADriverThatCrashesOnLoadingLeavesAnIncompleteResult) {
  ASSERT_EQ(run_into_out().status, 0);
  variables["LD_LIBRARY_PATH"] = BUILD_ROOT "/tests/crashing-driver";
  EXPECT_EQ(run_into_out({"--backend", "cuda", "--junit", junit}).status, 99);
  EXPECT_THAT(read_result_file(out).stopped_because.value_or(""), HasSubstr("cannot ask CUDA"));
  EXPECT_THAT(read_file(junit), HasSubstr("<error "));
  EXPECT_EQ(files_with("\"complete\": true").size(), 1U);
}

TEST_F(SafeDefaults, NoFileHoldsAWrappersArguments) {
  ASSERT_EQ(run_into_out({"--wrap", "env TOKEN=s3cr3t", "--junit", junit, "--html", page}).status,
            0);
  EXPECT_THAT(files_with("s3cr3t"), IsEmpty());
  RunResult run = read_result_file(out);
  EXPECT_THAT(run.environment.wrap.value_or(""), ::testing::StartsWith("env (hash "));
  // An older result has the whole command. It stays out of a page, and still compares alike.
  run.environment.wrap = "env TOKEN=s3cr3t";
  scratch.write("older", to_json(run));
  EXPECT_THAT(gpufault({"diff", scratch.path() / "older", out}).output, Not(HasSubstr("wrapper")));
  EXPECT_THAT(gpufault({"report", scratch.path() / "older", "--format", "html"}).output,
              Not(HasSubstr("s3cr3t")));
}

TEST_F(SafeDefaults, AnAnonymousRunsJournalNamesNoHostGpuOrPath) {
  EXPECT_FALSE(
      run_into_out({"--anonymous", "--repeat", "2", "--wrap",
                    R"(sh -c 'pwd; [ $(wc -l <"$0") -lt 3 ] || kill -KILL $PPID; exec "$@"' )" +
                        quote_shell_word(out + ".journal")})
          .succeeded());
  EXPECT_EQ(read_result_file(out + ".journal").trials.size(), 1U);
  for (const std::string& file : {out, out + ".journal"})
    EXPECT_THAT(read_file(file), Not(::testing::ContainsRegex("\"host\": ?\"|GPU-0|\"/[a-z]")));
}

TEST_F(SafeDefaults, ThePageOfOneRunNamesNoHost) {
  RunResult run = emulate({"trap"}).result;
  run.environment.host = "node7";
  run.trials.at(0).output = "hello from node7\n";
  run.comparison = {.before = "/data/node8.json", .environment = {{"host", "node8", "node7"}}};
  scratch.write("node7.gpu0.json", to_json(run));
  const std::string html =
      gpufault({"report", scratch.path() / "node7.gpu0.json", "--format", "html"}).output;
  EXPECT_THAT(html, HasSubstr("hello from"));
  EXPECT_THAT(html, Not(::testing::ContainsRegex("node[78]")));
}

TEST_F(SafeDefaults, WhatWasNotJudgedIsNoPassInJunit) {
  EXPECT_EQ(emulate({"use-after-free", "--junit", junit}).status, 0);
  EXPECT_THAT(read_file(junit), HasSubstr("was not judged</skipped>"));
  const Outcome without_gpu = run({"trap", "--junit", junit});
  EXPECT_NE(without_gpu.status, 0);
  EXPECT_EQ(without_gpu.result.environment.backend, Backend::kCuda);
}

TEST_F(SafeDefaults, ATrialRecordsTheModuleLoadingThatItHad) {
  const auto modes = [&] {
    const std::vector<TrialRecord> trials = emulate({"trap", "double-free"}).result.trials;
    return trials.at(0).module_loading.value_or("") + " " +
           trials.at(1).module_loading.value_or("");
  };
  EXPECT_EQ(modes(), "EAGER default");
  variables["CUDA_MODULE_LOADING"] = "LAZY";
  EXPECT_EQ(modes(), "EAGER LAZY");
}

TEST_F(SafeDefaults, AQuotedWordComesThroughTheShellAsItWas) {
  for (const std::string word :
       {"", "plain/a.json", "a b", "`id`", "$HOME", "it's", "a\nb", "~*\\"})
    EXPECT_EQ(shell("printf %s " + quote_shell_word(word)).output, word);
}

TEST_F(SafeDefaults, ACaseFromAnotherReleaseMustBeRebuilt) {
  std::string program = read_file(root / layout::kCases / "double-free");
  program.replace(program.find(std::string("probe\0", 6)), 5, "other");
  scratch.write("own/double-free", program);
  fs::permissions(scratch.path() / "own/double-free", fs::perms::owner_all);
  variables["LD_LIBRARY_PATH"] = root / layout::kLibraries;
  const Outcome outcome = emulate({"--cases", scratch.path() / "own"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.output, HasSubstr("rebuild this case"));
}

TEST_F(MockGpuRig, UnderMpsARunWithoutItsFaultsIsNoPass) {
  scratch.write("mps/control", "");
  const Outcome outcome = on_gpu({});
  EXPECT_EQ(outcome.status, 77);
  EXPECT_THAT(outcome.output, HasSubstr("under MPS no fault was caused"));
  EXPECT_EQ(on_gpu({"refused"}).status, 0);
}

TEST_F(MockGpuRig, AnOldGpuIsCalledTooOld) {
  mock_gpus({{.name = "Tesla V100", .uuid = uuid(0), .compute_capability = {7, 0}}});
  const Outcome outcome = on_gpu({});
  EXPECT_EQ(outcome.status, 99);
  EXPECT_THAT(outcome.output, HasSubstr("Tesla V100 is too old"));
  EXPECT_THAT(outcome.result.trials, IsEmpty());
}

}  // namespace
}  // namespace gpufault
