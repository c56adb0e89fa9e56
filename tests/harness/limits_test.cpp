// Past a limit, the refusal is one clear message, even with little memory.
#include "tests/harness/rig.h"

namespace gpufault {
namespace {

class Limits : public Rig {
 protected:
  void SetUp() override {
    if (variables.contains("ASAN_OPTIONS")) GTEST_SKIP() << "ASan needs unlimited address space";
  }

  void expect_refusal(const std::string& arguments, const std::string& why) const {
    const Outcome refused = shell(R"(ulimit -v 200000; cd "${1%/*}"; exec "$0" )" + arguments);
    EXPECT_EQ(refused.status, 2) << arguments;
    EXPECT_THAT(refused.output, HasSubstr(why));
    EXPECT_EQ(refused.output.find('\n'), refused.output.size() - 1) << refused.output;
  }
};

TEST_F(Limits, OfAFile) {
  scratch.write("huge", "{");
  fs::resize_file(scratch.path() / "huge", std::uintmax_t{3} << 30U);
  expect_refusal("report huge --format csv", "over 1 GiB");
  expect_refusal("diff /dev/zero /dev/zero", "does not fit in memory");
}

TEST_F(Limits, OfJson) {
  std::string keys = "{";
  std::string items = R"({"format":1,"trials":[)";
  for (int key = 0; key < 200'000; ++key) keys += "\"" + std::to_string(key) + "\":0,";
  for (int item = 0; item < 12'000'000; ++item) items += "0,";
  scratch.write("deep", std::string(1'000'000, '['));
  scratch.write("wide", keys + "\"end\":0}");
  scratch.write("long", items + "0]}");
  expect_refusal("report deep --format csv", "nested more than 100 deep");
  expect_refusal("report wide --format csv", "more than 1000 keys");
  expect_refusal("report long --format csv", "more than 1000000 items");
}

TEST_F(Limits, OfANumber) {
  for (const std::string number : {"2e64", "4294967297", "1.5"}) {
    scratch.write(
        "run", R"({"format": 1, "complete": true, "environment": {"backend": "cuda"}, "trials": [],
                             "cases": [{"name": "a", "gpus": )" +
                   number + "}]}");
    expect_refusal("report run --format csv", "is not a whole number within range");
  }
}

TEST_F(Limits, OfARun) {
  expect_refusal("run trap --repeat 10001", "10000");
  expect_refusal("run --backend emulator --repeat 10000", "at most 100000");
}

}  // namespace
}  // namespace gpufault
