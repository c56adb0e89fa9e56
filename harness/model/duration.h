#pragma once

#include <string>

namespace gpufault {

// Three significant digits, from "850 ns" to "1.20 s".
std::string format_duration(double nanoseconds);

}  // namespace gpufault
