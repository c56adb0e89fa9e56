// Prints which driver library loads, as JSON. It never starts the driver, so it answers even where
// the inspector hangs.
#include <dlfcn.h>
#include <link.h>

#include <filesystem>
#include <iostream>

#include "harness/inspect/driver_library.h"
#include "harness/model/json_codec.h"

namespace gpufault {
namespace {

DriverLibrary locate_driver() {
  void* library = dlopen("libcuda.so.1", RTLD_LAZY);
  const link_map* loaded = nullptr;
  if (library == nullptr || dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0)
    return {.load_error = dlerror()};
  const std::string path = std::filesystem::canonical(loaded->l_name);
  const auto name_of =
      reinterpret_cast<int (*)(int, const char**)>(dlsym(library, "cuGetErrorName"));
  if (name_of == nullptr) return {.load_error = path + ": it is not a CUDA driver"};
  // A real driver names its errors even with no GPU. The stub fails every call.
  const char* name = nullptr;
  return {.path = path, .is_stub = name_of(0, &name) != 0};
}

}  // namespace
}  // namespace gpufault

int main() { std::cout << gpufault::codec::dump(gpufault::locate_driver(), 1); }
