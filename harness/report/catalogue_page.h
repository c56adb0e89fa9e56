#pragma once

#include <string>
#include <vector>

#include "harness/model/catalogue.h"

namespace gpufault {

// The cases as a Markdown page, a table for each family.
std::string format_catalogue_page(const std::vector<CaseInfo>& cases, const Catalogue& catalogue);

}  // namespace gpufault
