// The JSON forms of the model. Keys are a contract: add to them, and change none.
#pragma once

#include <string>
#include <string_view>

#include "harness/model/coverage.h"
#include "harness/model/run_result.h"

namespace gpufault {

// What `list --json` prints.
struct CaseList {
  std::vector<CaseInfo> cases;
};

// For RunResult, Catalogue, CaseList, Coverage and Inventory. Bytes that are not UTF-8 become
// U+FFFD.
template <typename Document>
std::string to_json(const Document& document);

// For RunResult, Catalogue, Description and Inventory. Unknown keys are ignored, and missing ones
// keep their defaults. Throws UsageError, which names the key at fault.
template <typename Document>
Document from_json(std::string_view text);

}  // namespace gpufault
