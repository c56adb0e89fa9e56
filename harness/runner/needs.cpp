#include "harness/runner/needs.h"

namespace gpufault {
namespace {

struct Check {
  bool is_met;
  const char* wanted;
};

// Within a major release, a runtime works with an older driver.
bool has_usable_driver(const Inventory& nvidia) {
  return nvidia.driver_level && nvidia.driver_level->major >= nvidia.toolkit.major;
}

Check check(Need need, const Target& target) {
  switch (need) {
    case Need::kDriverLibrary:
      return {has_usable_driver(target.nvidia),
              "a driver library (libcuda) that suits the runtime"};
    case Need::kStubLibrary:
      break;
  }
  return {target.has_stub_driver, "the toolkit's stub of libcuda, which this build lacks"};
}

}  // namespace

std::optional<std::string> first_unmet_need(const CaseInfo& info, const Target& target) {
  for (const Need need : info.needs) {
    const Check result = check(need, target);
    if (!result.is_met) return std::string("needs ") + result.wanted;
  }
  return std::nullopt;
}

}  // namespace gpufault
