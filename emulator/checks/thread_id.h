#pragma once

#include <sys/syscall.h>
#include <unistd.h>

namespace gpufault::emulator {

// The package runs with glibc 2.28, which has no gettid().
inline int thread_id() { return static_cast<int>(syscall(SYS_gettid)); }

}  // namespace gpufault::emulator
