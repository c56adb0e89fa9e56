// Allocating arrays.
#include <algorithm>
#include <array>

#include "emulator/api/driver/entry.h"
#include "emulator/core/allocation.h"
#include "emulator/core/memory/array.h"

using namespace gpufault::emulator;
using namespace gpufault::emulator::driver;

namespace {

struct NamedFormat {
  CUarray_format name;
  ArrayFormat::Kind kind;
  int channel_bits;
};

constexpr auto kArrayFormats = std::to_array<NamedFormat>({
    {CU_AD_FORMAT_UNSIGNED_INT8, ArrayFormat::Kind::kUnsigned, 8},
    {CU_AD_FORMAT_UNSIGNED_INT16, ArrayFormat::Kind::kUnsigned, 16},
    {CU_AD_FORMAT_UNSIGNED_INT32, ArrayFormat::Kind::kUnsigned, 32},
    {CU_AD_FORMAT_SIGNED_INT8, ArrayFormat::Kind::kSigned, 8},
    {CU_AD_FORMAT_SIGNED_INT16, ArrayFormat::Kind::kSigned, 16},
    {CU_AD_FORMAT_SIGNED_INT32, ArrayFormat::Kind::kSigned, 32},
    {CU_AD_FORMAT_HALF, ArrayFormat::Kind::kFloat, 16},
    {CU_AD_FORMAT_FLOAT, ArrayFormat::Kind::kFloat, 32},
});

}  // namespace

CUresult cuArrayCreate(CUarray* pHandle, const CUDA_ARRAY_DESCRIPTOR* pAllocateArray) {
  return with_context([&](Context& context) {
    constexpr int kLastPackedFormat = 0xff;
    if (pAllocateArray == nullptr) fail(Status::kInvalidValue);
    const auto& [width, height, format, channels] = *pAllocateArray;
    set_output(pHandle, nullptr);
    if (format > CU_AD_FORMAT_FLOAT && format <= kLastPackedFormat)
      not_emulated("packed and compressed channel formats");
    const auto* named = std::ranges::find(kArrayFormats, format, &NamedFormat::name);
    require(named != kArrayFormats.end(), "the format is unknown");
    require(channels == 1 || channels == 2 || channels == 4, "an array has 1, 2 or 4 channels");
    const ArrayFormat element{named->kind, static_cast<int>(channels), named->channel_bits};
    *pHandle = to_cuda<CUarray>(allocate_array(context, element, {width, height, 0}, 0));
  });
}

// A GPU lets a thread with no current context do this.
CUresult cuArrayDestroy(CUarray hArray) {
  return with_driver(
      [&] { return free_array(*object_of<Array>(hArray)->context, from_cuda(hArray)); });
}
