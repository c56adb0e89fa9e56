#pragma once

#include <string>
#include <vector>

#include "harness/runner/descriptor.h"

namespace gpufault {

// Follows /dev/kmsg, or the file that GPUFAULT_KERNEL_LOG names, from now on.
class KernelLog {
 public:
  KernelLog();

  [[nodiscard]] bool is_readable() const { return file_.is_open(); }
  // The driver's Xid lines since the last call.
  std::vector<std::string> take_xids();

 private:
  Descriptor file_;
  std::string unfinished_line_;
};

}  // namespace gpufault
