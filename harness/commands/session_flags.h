// The flags that the commands which run trials share.
#pragma once

#include <CLI/App.hpp>

#include "harness/commands/session.h"

namespace gpufault {

void add_pattern_argument(CLI::App& parser, SessionFlags& flags);
void add_timing_flags(CLI::App& parser, SessionFlags& flags);
void add_benchmark_flag(CLI::App& parser, SessionFlags& flags);
// Where and how often trials run, and where the result goes.
void add_session_flags(CLI::App& parser, SessionFlags& flags);

}  // namespace gpufault
