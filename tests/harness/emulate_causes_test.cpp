// `emulate` names the mistake behind an error, and not only the error.
#include "tests/harness/emulate_rig.h"

namespace gpufault {
namespace {

using ::testing::AllOf;

constexpr const char* kCauses = BUILD_ROOT "/tests/causes";

class EmulateCauses : public EmulateRig {
 protected:
  Found only_finding(const std::string& name, Words flags = {}) {
    flags.insert(flags.end(), {kCauses, name});
    const Findings found = findings_of(flags);
    EXPECT_THAT(found, ::testing::SizeIs(1)) << name;
    return found.empty() ? Found{} : found.front();
  }

  void expect_details(const std::string& name, const Words& parts) {
    const Found found = only_finding(name);
    for (const std::string& part : parts) EXPECT_THAT(found.details, HasSubstr(part)) << name;
  }

  static std::string line(const std::string& comment) { return marked_line("causes.cu", comment); }
};

TEST_F(EmulateCauses, SaysHowAKernelGotAHostAddress) {
  expect_details("reference", {"on the host's stack", "parameter 1 is a reference"});
  expect_details("struct", {"on the heap", "parameter 2 holds a host pointer"});
  expect_details("shallow-copy", {"read from memory"});
  expect_details("device-variable", {"a global or static variable", "cudaGetSymbolAddress"});
  expect_details(
      "this", {"on the host's stack", "`this`", "launch: each<lambda in Ramp::build><<<1, 1>>>"});
  expect_details("virtual-base", {"the host's vtable for", "Filler\n", "built on the host"});
  expect_details("virtual-function", {"the host's vtable for", "Shape\n"});
  EXPECT_THAT(findings_of({kCauses, "built-on-device"}), IsEmpty());
}

TEST_F(EmulateCauses, RecognisesANumberThatWrappedAround) {
  expect_details("index-overflow", {"32-bit index overflowed: 2149576704 wrapped around"});
  expect_details("index-below-zero", {"went below zero: -1 wrapped around"});
  expect_details("size-overflow", {"-1794967296 as a signed number"});
}

TEST_F(EmulateCauses, BlamesNoAllocationThatIsMerelyTheClosest) {
  EXPECT_THAT(only_finding("far-from-freed").details,
              AllOf(HasSubstr("1073741820 bytes past the end"), Not(HasSubstr("freed")),
                    Not(HasSubstr("wrapped"))));
  EXPECT_THAT(only_finding("wild-pointer").details,
              AllOf(HasSubstr("far from any allocation"), Not(HasSubstr("allocated by"))));
}

TEST_F(EmulateCauses, MeasuresAWildAddressFromItsPointersAllocation) {
  expect_details("wild-index", {"1152921504606846972 bytes past the end"});
  const Found found = only_finding("reach-other-array");
  EXPECT_THAT(found.details,
              HasSubstr("past the end of the allocation that its pointer came from"));
  EXPECT_THAT(found.places, Contains(line("first array")));
}

TEST_F(EmulateCauses, BlamesTheGridOnlyIfEachThreadWroteOneElement) {
  const Found found = only_finding("grid-rounded-down", {"--strict"});
  EXPECT_THAT(found.details, AllOf(HasSubstr("768 threads"), HasSubstr("too few blocks")));
  EXPECT_THAT(found.places, Contains(line("short grid")));
  for (const char* sound : {"grid-rounded-up", "spare-room"})
    EXPECT_THAT(findings_of({"--strict", kCauses, sound}), IsEmpty()) << sound;
}

TEST_F(EmulateCauses, CountsCallsFromTheReplayThatFaulted) {
  const Found found = only_finding("second-replay");
  EXPECT_THAT(found.details,
              AllOf(HasSubstr("in a graph: replay 2"), HasSubstr("1 call after that replay")));
  EXPECT_THAT(found.places, Contains(line("second replay")));
}

TEST_F(EmulateCauses, BlamesLazyLoadingForTheDeadlockThatItCauses) {
  expect_details("first-behind-gate", {"lazy loading"});
  variables["CUDA_MODULE_LOADING"] = "EAGER";
  EXPECT_THAT(findings_of({kCauses, "first-behind-gate"}), IsEmpty());
}

TEST_F(EmulateCauses, ShowsTheValueThatACallRefused) {
  expect_details("absent-device", {"device 8, and the program sees 4 devices"});
  expect_details("unknown-flag", {"the flags cannot be 4096"});
  variables["GPUFAULT_EMULATOR_CAPABILITY"] = "12.0";
  expect_details("too-much-shared", {"150000 bytes, and a block can have 101376"});
}

TEST_F(EmulateCauses, SaysThatItCannotWatchARegisteredStackVariable) {
  const Found found = only_finding("register-stack", {"--strict"});
  EXPECT_EQ(found.kind + " " + found.severity, "unchecked warning");
  EXPECT_THAT(found.places, ElementsAre(line("registered stack")));
}

TEST_F(EmulateCauses, OffersABarrierInsideCubOnlyWhereOneWouldHelp) {
  scratch.write("reduce.cu", R"(#include <cub/block/block_reduce.cuh>
using Reduce = cub::BlockReduce<int, 256>;
__global__ void declared_flat(int* out) {
  __shared__ Reduce::TempStorage scratch;
  const int sum = Reduce(scratch).Sum(threadIdx.y);
  if (threadIdx.x + threadIdx.y == 0) *out = sum;
}
__global__ void reused(int* out) {
  __shared__ Reduce::TempStorage scratch;
  const int first = Reduce(scratch).Sum(threadIdx.x);
  const int second = Reduce(scratch).Sum(2 * threadIdx.x);
  if (threadIdx.x == 0) *out = first + second;
}
int main() {
  int* out;
  cudaMalloc(&out, 4);
  declared_flat<<<1, dim3(16, 16)>>>(out);
  reused<<<1, 256>>>(out);
  cudaDeviceReset();
})");
  Findings races =
      findings_of({"--strict", "--nvcc-flag=-std=c++17", scratch.path() / "reduce.cu"});
  std::erase_if(races, [](const Found& found) { return found.kind != "race"; });
  ASSERT_EQ(races.size(), 2);
  EXPECT_THAT(races[0].details, AllOf(HasSubstr("y and z sizes"), Not(HasSubstr("__syncthreads"))));
  EXPECT_THAT(races[0].places, AllOf(Contains("reduce.cu:5"), Contains(HasSubstr(".cuh:"))));
  EXPECT_THAT(races[1].details, HasSubstr("a missing __syncthreads()"));
}

TEST_F(EmulateCauses, SaysWhatARefusedArgumentIs) {
  EXPECT_THAT(only_finding("destroy-twice").places,
              ElementsAre(line("second destroy"), line("first destroy")));
  EXPECT_THAT(only_finding("free-twice").places, Contains(line("first free")));
  expect_details("free-host-memory", {"in ordinary host memory"});
  expect_details("copy-to-array", {"a cudaArray", "cudaMemcpy2DToArray"});
}

TEST_F(EmulateCauses, WarnsOfACopyThatWorksInTheWrongDirection) {
  const Found found = only_finding("copy-backwards");
  EXPECT_EQ(found.kind + " " + found.severity, "wrong-direction warning");
  EXPECT_THAT(found.places, ElementsAre(line("backwards")));
  EXPECT_THAT(found.details, HasSubstr("use cudaMemcpyHostToDevice"));
}

TEST_F(EmulateCauses, ShortensANameThatTheDemanglerRefuses) {
  expect_details("long-name", {"kernel: verbose<...>\n"});
}

TEST_F(EmulateCauses, NotesLeaksInStrictModeOnly) {
  const Found found = only_finding("leak", {"--strict", "--error-exitcode", "9"});
  EXPECT_EQ(last_run.status, 0);
  EXPECT_EQ(found.kind + " " + found.severity, "leak note");
  EXPECT_THAT(found.message, HasSubstr("207 bytes in 3 allocations"));
  EXPECT_THAT(found.places, ElementsAre(line("device leak"), line("pinned leak")));
  EXPECT_THAT(findings_of({kCauses, "leak"}), IsEmpty());
  EXPECT_THAT(findings_of({"--strict", kCauses, "freed-late"}), IsEmpty());
}

}  // namespace
}  // namespace gpufault
