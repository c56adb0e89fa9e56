#pragma once

#include <string>
#include <vector>

#include "harness/model/catalogue.h"
#include "harness/report/terminal.h"

namespace gpufault {

std::string format_case_list(const std::vector<CaseInfo>& cases, const Catalogue& catalogue,
                             const Terminal& terminal);

// The numbers that a case accepts, as in "700 or 719".
std::string expected_codes(const CaseInfo& info, const Catalogue& catalogue);

}  // namespace gpufault
