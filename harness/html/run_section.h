#pragma once

#include <string>

#include "harness/html/markup.h"
#include "harness/report/documents.h"

namespace gpufault::html {

// One run: its summary, table of trials, latencies and cases.
Markup run_section(const NamedRun& named, const Catalogue& catalogue, const std::string& id);

}  // namespace gpufault::html
