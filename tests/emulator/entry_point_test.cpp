// Every entry point that the emulator defines has a caller. These are the ones that no case, survey
// or other test reaches.
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

#include "tests/emulator/driver_support.h"

namespace {

// Returns the words that follow `prefix` and start with "cu", in all files under the folders.
std::set<std::string> names_after(const std::string& prefix,
                                  std::initializer_list<const char*> folders) {
  std::set<std::string> names;
  for (const char* folder : folders) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(
             std::filesystem::path(SOURCE_ROOT) / folder)) {
      if (!file.is_regular_file()) continue;
      const std::string text = (std::ostringstream() << std::ifstream(file.path()).rdbuf()).str();
      for (std::size_t at = 0; (at = text.find(prefix + "cu", at)) != std::string::npos;) {
        const std::size_t begin = at + prefix.size();
        for (at = begin; std::isalnum(static_cast<unsigned char>(text[at])) != 0;) ++at;
        names.insert(text.substr(begin, at - begin));
      }
    }
  }
  return names;
}

TEST(EntryPoints, EachIsNamedByACaseOrATest) {
  std::set<std::string> defined = names_after("\ncudaError_t ", {"emulator/api"});
  defined.merge(names_after("\nCUresult ", {"emulator/api"}));
  const std::set<std::string> named = names_after("", {"cases", "harness/probe", "tests"});
  std::string unnamed;
  for (const std::string& name : defined) {
    if (!named.contains(name)) unnamed += " " + name;
  }
  EXPECT_GT(defined.size(), 200U);
  EXPECT_EQ(unnamed, "") << "test these, or delete them";
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

EMULATOR_TEST(EntryPoints, TheOldDriverCallsAgreeWithTheirSuccessors) {
  new_context();
  void* found = nullptr;
  int major = 0;
  int minor = -1;
  OK(cudaGetDriverEntryPoint("cuDeviceComputeCapability", &found, cudaEnableDefault, nullptr));
  EXPECT_EQ(found, reinterpret_cast<void*>(cuDeviceComputeCapability));
  CU_OK(cuDeviceComputeCapability(&major, &minor, 0));
  EXPECT_EQ(std::pair(major, minor), std::pair(9, 0));
}

EMULATOR_TEST(EntryPoints, OccupancyTakesFlags) {
  int blocks = 0;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      &blocks, reinterpret_cast<const void*>(poke), 512, 0, cudaOccupancyDefault));
  EXPECT_EQ(blocks, 4);
}

#if CUDART_VERSION < 13000
EMULATOR_TEST(EntryPoints, TheOldNamesWaitAndReset) {
  int* cell = zeros<int>(1);
  OK(cudaThreadExit());
  OK(launch(poke, {}, reinterpret_cast<char*>(cell), 0, 7));
  EXPECT_EQ(cudaThreadSynchronize(), cudaErrorIllegalAddress);
}
#else
#endif
#pragma GCC diagnostic pop

EMULATOR_TEST(EntryPoints, TheDriverSetsManagedMemoryAndKnowsThatItIsNoImport) {
  new_context();
  CUdeviceptr cell = 0;
  CU_OK(cuMemAllocManaged(&cell, sizeof(int), CU_MEM_ATTACH_GLOBAL));
  CU_OK(cuMemsetD8Async(cell, 1, sizeof(int), nullptr));
  EXPECT_EQ(read_cell(cell), 0x01010101);
  EXPECT_NE(cuIpcCloseMemHandle(cell), CUDA_SUCCESS);
}

}  // namespace
