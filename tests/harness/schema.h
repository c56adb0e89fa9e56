#pragma once

#include <string>

namespace gpufault {

// Why `json` breaks the result schema; empty if it does not.
std::string schema_violation(const std::string& json);

}  // namespace gpufault
