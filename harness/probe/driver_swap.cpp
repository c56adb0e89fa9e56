#include "harness/probe/driver_swap.h"

#include <unistd.h>

#include <cstdlib>
#include <string>

#include "harness/probe/command_line.h"
#include "harness/probe/trial.h"
#include "harness/wire/layout.h"

namespace gpufault::probe {

void restart_with(DriverLibrary library) {
  const std::string program = own_path();
  const std::string folder =
      program.substr(0, program.rfind('/') + 1) + layout::kRootFromCases + "/" +
      (library == DriverLibrary::kStub ? layout::kStubDriverFolder : layout::kEmptyDriverFolder);
  require(access((folder + "/libcuda.so.1").c_str(), R_OK) == 0, folder + " holds libcuda.so.1");
  require(folder.find_first_of(":;") == std::string::npos, "its path has no ':' or ';'");

  const char* search_path = std::getenv("LD_LIBRARY_PATH");
  if (search_path != nullptr && std::string(search_path).starts_with(folder)) return;
  setenv("LD_LIBRARY_PATH", layout::prepend_to_path_list(folder, search_path).c_str(), 1);
  execv(program.c_str(), own_arguments());
  require(false, "it can restart itself");
}

}  // namespace gpufault::probe
