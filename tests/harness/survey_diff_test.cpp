#include <rapidcheck.h>

#include <nlohmann/json.hpp>
#include <set>

#include "harness/compare/survey_rules.h"
#include "tests/harness/survey_rig.h"

namespace gpufault {
namespace {

class SurveyDiff : public Rig {
 protected:
  // Three calls, each in three states.
  static Survey usual() {
    Survey survey{.complete = true};
    for (const char* group : {"runtime/healthy", "runtime/capture", "runtime/thread"}) {
      for (const char* question :
           {"cudaFree(p) with p = new_device()", "cudaMalloc(&p, 1)", "cudaSetDevice(0)"})
        survey.answers.push_back({group, question, "0 last=0"});
    }
    return survey;
  }

  // `part` is of a group's name or a question.
  static Survey changed(Survey survey, const std::string& part, const std::string& answer) {
    for (SurveyAnswer& entry : survey.answers) {
      if ((entry.group + entry.question).find(part) != std::string::npos) entry.answer = answer;
    }
    return survey;
  }

  std::string save(const std::string& name, const std::string& text) {
    scratch.write(name, text);
    return scratch.path() / name;
  }
  std::string save(const std::string& name, const Survey& survey) {
    return save(name, survey_to_json(survey));
  }

  ProcessResult diff(const Survey& before, const Survey& after, Words flags = {}) {
    flags.insert(flags.begin(), {"diff", save("a.json", before), save("b.json", after)});
    return gpufault(flags);
  }
};

TEST_F(SurveyDiff, OneChangedRuleIsOneLine) {
  EXPECT_EQ(diff(usual(), usual()).output, "Alike: 9 answers alike.\n");

  const ProcessResult of_state = diff(usual(), changed(usual(), "capture", "900 last=900"));
  EXPECT_EQ(of_state.status, 1);
  EXPECT_EQ(of_state.output,
            "Different: 3 changed answers in 1 rule, 6 alike.\n"
            "  cudaFree, cudaMalloc, cudaSetDevice: 0 -> 900 StreamCaptureUnsupported (3 answers "
            "in runtime/capture)\n");

  const Survey before = changed(usual(), "capturecudaMalloc", "2 last=2");
  EXPECT_EQ(diff(before, changed(before, "cudaMalloc", "crash SIGSEGV")).output,
            "Different: 3 changed answers in 1 rule, 6 alike.\n"
            "  cudaMalloc: 0 -> crash SIGSEGV, 2 MemoryAllocation -> crash SIGSEGV (3 answers in 3 "
            "groups)\n");

  const Survey twice = changed(changed(usual(), "cudaFree", "0 last=1"), "cudaMalloc", "1 last=1");
  EXPECT_THAT(diff(usual(), twice).output, HasSubstr("2 rules"));
  EXPECT_THAT(diff(usual(), twice, {"--all"}).output,
              HasSubstr("runtime/thread: cudaMalloc(&p, 1): 0 last=0 -> 1 last=1\n"));
}

TEST(SurveyRules, NameTheCallWhoseWordChanged) {
  const auto call_of = [](const char* question, const char* after) {
    return find_changed_rules({{"g", question, "0 0 7", after}}).at(0).calls.at(0);
  };
  const char* story = "after a reset: cuInit(0) << cuDeviceGet(&o.i, 0) << o.i with e = cuX()";
  EXPECT_EQ(call_of(story, "1 0 7"), "cuInit");
  EXPECT_EQ(call_of(story, "0 1 7"), "cuDeviceGet");
  EXPECT_EQ(call_of(story, "0 0 8"), "cuDeviceGet");
  EXPECT_EQ(call_of("cvt.rn.f16.f32 {0,1}", "0 0 8"), "cvt");
}

TEST(SurveyRules, JoinAnErrorWhereverItStandsAndKeepAValueApart) {
  const auto rules = find_changed_rules({{"g", "cuA()", "0", "1"},
                                         {"g", "cuA() << cuB()", "0 0", "0 1"},
                                         {"g", "cuC(&i) << i", "0 0", "0 1"}});
  ASSERT_EQ(rules.size(), 2U);
  EXPECT_THAT(rules[0].calls, ElementsAre("cuA", "cuB"));
}

TEST(SurveyRules, HoldEveryChangeExactlyOnce) {
  EXPECT_TRUE(rc::check([] {
    const auto text = rc::gen::container<std::string>(rc::gen::elementOf(std::string("01 cuA(<")));
    const auto answer = rc::gen::element<std::string>("0", "1", "0 1", "0  1", "not asked", "");
    std::vector<AnswerChange> changes(*rc::gen::inRange(0, 30));
    for (AnswerChange& change : changes)
      change = {std::to_string(&change - changes.data()), *text, *answer, *answer};
    std::multiset<std::string> found;
    for (const ChangedRule& rule : find_changed_rules(changes)) {
      for (const AnswerChange& change : rule.answers) found.insert(change.group);
    }
    RC_ASSERT(found.size() == changes.size());
    for (const AnswerChange& change : changes) RC_ASSERT(found.count(change.group) == 1U);
  }));
}

TEST_F(SurveyDiff, AnAnswerThatVariesOnEitherSideFailsNothing) {
  Survey unsteady = changed(usual(), "healthycudaFree", "400");
  unsteady.answers.front().varies = "crash SIGSEGV";
  EXPECT_EQ(diff(usual(), unsteady).status, 0);
  EXPECT_EQ(diff(unsteady, usual()).status, 0);
}

TEST_F(SurveyDiff, AQuestionMayComeButNotGo) {
  Survey fewer = usual();
  fewer.answers.pop_back();
  EXPECT_THAT(diff(fewer, usual()).output, HasSubstr("Alike: 8 answers alike, 1 new"));
  EXPECT_THAT(diff(usual(), fewer).output, HasSubstr("cudaSetDevice: not asked"));
  EXPECT_THAT(differing_answers(usual(), fewer), IsEmpty());
}

TEST_F(SurveyDiff, WhatWasNotComparedIsNoPass) {
  Survey stopped = usual();
  stopped.complete = false;
  EXPECT_EQ(diff(usual(), stopped).status, 1);
  EXPECT_EQ(diff(stopped, usual()).status, 1);
  EXPECT_EQ(diff({.complete = true}, usual()).status, 1);

  const std::string good = save("good.json", usual());
  const std::string text = survey_to_json(usual());
  Survey repeated = usual();
  repeated.answers.push_back(repeated.answers.front());
  for (const std::string& bad : {text.substr(0, text.size() - 40), std::string(),
                                 survey_to_json(repeated), survey_to_json({.format = 2})}) {
    const std::string file = save("bad.json", bad);
    EXPECT_EQ(gpufault({"diff", good, file}).status, 2);
    EXPECT_EQ(gpufault({"diff", file, good}).status, 2);
    EXPECT_EQ(gpufault({"diff", good, good, file}).status, 2);
    EXPECT_EQ(gpufault({"diff", "--baseline", good, good, file}).status, 1);
  }
}

TEST_F(SurveyDiff, AFleetNamesItsOddOneOutInEveryFormat) {
  Survey odd = changed(usual(), "cudaFree", "1 <b>&");
  odd.environment.driver = "595.1";
  const std::string odd_file = save("odd.json", odd);
  const std::string good = save("n1.json", usual());
  const fs::path junit = scratch.path() / "gate.xml";
  const fs::path page = scratch.path() / "gate.html";
  const Words fleet{"diff", odd_file, good, save("n2.json", "\xef\xbb\xbf" + read_file(good))};
  const auto with = [&](Words flags) {
    flags.insert(flags.begin(), fleet.begin(), fleet.end());
    return gpufault(flags);
  };

  const ProcessResult text = with({"--junit", junit, "--html", page});
  EXPECT_EQ(text.status, 1);
  EXPECT_THAT(text.output, HasSubstr("2 of 3 surveys agree"));
  EXPECT_THAT(text.output, HasSubstr("odd.json: 3 changed answers in 1 rule, 6 alike\n  cudaFree: "
                                     "0 -> 1 InvalidValue (3 answers in 3 groups)\n  environment: "
                                     "driver none -> 595.1\n"));
  EXPECT_THAT(read_file(junit), HasSubstr(R"(tests="3" failures="1")"));
  EXPECT_THAT(read_file(page), HasSubstr("1 &#60;b&#62;&#38;"));
  const auto json = nlohmann::json::parse(with({"--json"}).output);
  EXPECT_EQ(json.at("/verdicts/1/surveys/0"_json_pointer), odd_file);
  EXPECT_EQ(json.at("/verdicts/1/rules/0/calls/0"_json_pointer), "cudaFree");

  EXPECT_THAT(with({"--baseline", odd_file, "--expect-driver", "*"}).output,
              HasSubstr("1 of 3 surveys agree"));
}

TEST_F(SurveyDiff, AGateWantsEveryNodeOnTheExpectedDriver) {
  const auto of_node = [&](const std::string& host, const char* driver) {
    Survey survey = usual();
    survey.environment.host = host;
    survey.environment.driver = driver;
    return save(host + ".json", survey);
  };
  const auto gate = [&](Words more) {
    more.insert(more.begin(), {"diff", "--baseline", of_node("old", "580.1"),
                               of_node("n1", "590.1"), of_node("n2", "590.1")});
    return gpufault(more);
  };
  EXPECT_EQ(gate({"--expect-driver", "590.*", "--nodes", save("hosts", "n1\nN2\n")}).status, 0);
  for (const auto& [more, cause] : std::vector<std::pair<Words, std::string>>{
           {{"--nodes", save("hosts", "n1\nn3\n")}, "n3: no answers\n  no survey is from there"},
           {{"--expect-driver", "595.*"}, "it ran driver 590.1, and not 595.*"},
           {{of_node("n3", "580.1")}, "it ran driver 580.1, and not 590.1"}}) {
    const ProcessResult result = gate(more);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.output, HasSubstr(cause));
  }
}

TEST_F(SurveyDiff, AnEarlierSurveyDoesNotStandForOneThatWasRefused) {
  const std::string good = save("good.json", usual());
  const std::string node = save("node.json", usual());
  EXPECT_EQ(gpufault({"survey", "nonsense", "--dry-run", "--out", node}).status, 2);
  EXPECT_EQ(gpufault({"diff", good, node}).status, 0);

  EXPECT_EQ(gpufault({"survey", "nonsense", "--out", node}).status, 2);
  const ProcessResult result = gpufault({"diff", good, node});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.output, HasSubstr("delete node.json.journal"));
  EXPECT_EQ(read_file(node), read_file(good));

  EXPECT_EQ(gpufault({"survey", "entry-points", "--backend", "emulator", "--out", node}).status, 0);
  EXPECT_EQ(gpufault({"diff", node, node}).status, 0);
}

TEST_F(SurveyDiff, EmulatedAnswersAreLabelled) {
  Survey emulated = usual();
  emulated.environment.backend = Backend::kEmulator;
  EXPECT_THAT(diff(emulated, usual()).output, HasSubstr("emulated answers"));
  EXPECT_THAT(diff(usual(), emulated).output, HasSubstr("emulated answers"));
}

}  // namespace
}  // namespace gpufault
