#pragma once

#include "harness/compare/difference.h"
#include "harness/model/error_table.h"

namespace gpufault {

// Errors are matched by name.
Difference compare_tables(const ErrorTable& before, const ErrorTable& after);

}  // namespace gpufault
