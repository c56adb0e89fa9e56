#pragma once

#include <string>
#include <vector>

#include "harness/report/documents.h"

namespace gpufault::html {

// One page that needs no other file and no script. The catalogue gives it the sources.
std::string format_page(const std::vector<NamedRun>& runs, const Catalogue& catalogue);

}  // namespace gpufault::html
