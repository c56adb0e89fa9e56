#pragma once

#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

namespace gpufault {

struct Cost {
  double seconds;
  double cpu_seconds;  // other work on the machine changes it far less
  double peak_megabytes;
};

// Runs a command that must succeed. wait4 gives this child's own peak, which the runner's
// processes have no use for.
inline Cost cost_of(std::vector<std::string> words, const std::string& output = "/dev/null") {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  malloc_trim(0);  // the child's peak starts at what it inherits
  const auto start = std::chrono::steady_clock::now();
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    // Its messages would bury the table of figures.
    if (std::freopen(output.c_str(), "w", stdout) != nullptr &&
        std::freopen("/dev/null", "w", stderr) != nullptr)
      execvp(words.front().c_str(), arguments.data());
    _exit(EXIT_FAILURE);
  }
  int status = -1;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  if (status != 0) {
    std::string command;
    for (const std::string& word : words) command += " " + word;
    throw std::runtime_error("run this to see why it failed:" + command);
  }
  const auto seconds_of = [](timeval time) {
    return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
  };
  return {
      .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
      .cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
      .peak_megabytes = static_cast<double>(usage.ru_maxrss) / 1024};
}

}  // namespace gpufault
