#pragma once

#include <CLI/App.hpp>

#include "harness/commands/session.h"

namespace gpufault {

void add_session_flags(CLI::App& parser, SessionFlags& flags);

}  // namespace gpufault
