#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <string_view>

#include "harness/probe/bytes.h"  // IWYU pragma: export

namespace gpufault::probe {

// A forked copy of the case. Its calls go into the same trace, while the parent waits.
class WorkerProcess {
 public:
  // Forks now. The job runs when it is given its message.
  explicit WorkerProcess(const std::function<void(const std::string& message)>& job);
  ~WorkerProcess();
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;

  // Returns when the worker has exited.
  void run(std::string_view message = "");

 private:
  pid_t worker_ = -1;
  int socket_ = -1;
};

}  // namespace gpufault::probe
