// Finds a launch with too few threads for its output. Copying bytes that nothing has written is no
// mistake in itself, so this needs the written part to have just one element for each thread.
#pragma once

#include <deque>

#include "emulator/checks/uninitialized/global_shadow.h"
#include "emulator/core/work/work.h"

namespace gpufault::emulator {

class ShortGridCheck {
 public:
  // Takes each piece of work just before it runs. The caller must hold the monitor's lock.
  void follow(const Work& work, GlobalShadow& shadow);

 private:
  std::deque<Work> recent_kernels_;  // the latest first
};

}  // namespace gpufault::emulator
