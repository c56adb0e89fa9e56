#include "emulator/runtime/modules.h"

#include "emulator/device/machine.h"
#include "emulator/device/monitor.h"
#include "emulator/device/status.h"
#include "emulator/not_emulated.h"
#include "emulator/ptx/parser.h"
#include "emulator/runtime/fat_binary.h"

namespace gpufault::emulator {
namespace {

// Machine code runs within its major version; PTX can be compiled for any later device.
bool suits_device(const Image& image) {
  constexpr int kArchitecture = (device_model::kMajor * 10) + device_model::kMinor;
  return image.architecture <= kArchitecture &&
         (image.is_ptx || image.architecture / 10 == device_model::kMajor);
}

std::string_view choose_ptx(std::string_view fat_binary) {
  const auto images = read_images(fat_binary);
  if (!images) throw Refusal{cudaErrorInvalidKernelImage};
  const Image* newest_ptx = nullptr;
  bool has_machine_code = false;
  for (const Image& image : *images) {
    if (!suits_device(image)) continue;
    if (!image.is_ptx) {
      has_machine_code = true;
    } else if (newest_ptx == nullptr || image.architecture > newest_ptx->architecture) {
      newest_ptx = &image;
    }
  }
  require(newest_ptx != nullptr || has_machine_code, cudaErrorNoKernelImageForDevice);
  if (newest_ptx == nullptr) not_emulated("machine code; build with PTX, as -arch=sm_75 does");
  if (newest_ptx->is_compressed) not_emulated("compressed PTX; build with --no-compress");
  return newest_ptx->contents;
}

}  // namespace

const ptx::Module& Module::syntax() {
  try {
    if (!syntax_) syntax_ = ptx::parse(choose_ptx(fat_binary_));
    return *syntax_;
  } catch (const ptx::SyntaxError& error) {  // nvcc wrote it, so the fault is the parser's
    not_emulated(std::string("this program's PTX, ") + error.what());
  }
}

Registry& registry() { return immortal<Registry>(); }

}  // namespace gpufault::emulator
