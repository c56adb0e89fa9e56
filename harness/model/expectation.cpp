#include "harness/model/expectation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace gpufault {

std::string describe_expectation(const CaseInfo& info) {
  if (info.evidence == Evidence::kUnknown) return "nothing in particular; the outcome is recorded";
  if (info.stage == Stage::kNever) return "no error at all, and wrong data";
  return fmt::format("{} {}{}", fmt::join(info.errors, " or "),
                     info.stage == Stage::kLater ? "from a later call" : "at once",
                     info.context_lost ? ", and a dead context" : "");
}

std::string describe_evidence(const CaseInfo& info) {
  constexpr std::array kLevels{"none", "reported from hardware",
                               "documented by NVIDIA"};  // in the order of Evidence
  return fmt::format("{} ({})", kLevels.at(static_cast<std::size_t>(info.evidence)),
                     info.reference);
}

}  // namespace gpufault
