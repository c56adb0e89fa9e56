#pragma once

namespace gpufault::emulator {

// Never destroyed: stream threads, and calls from static destructors, outlive main().
template <typename T>
T& immortal() {
  static T& instance = *new T;
  return instance;
}

}  // namespace gpufault::emulator
