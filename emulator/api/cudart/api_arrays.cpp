// Allocating arrays.
#include <algorithm>
#include <array>

#include "emulator/api/cudart/entry.h"
#include "emulator/core/allocation.h"
#include "emulator/core/memory/array.h"

using namespace gpufault::emulator;

namespace {

// A valid format has one, two or four channels, all of the same supported width.
ArrayFormat format_of(const cudaChannelFormatDesc* given) {
  if (given == nullptr) fail(Status::kInvalidValue);
  const int kind = given->f;
  constexpr int kLastPackedKind = 31;
  if (kind > cudaChannelFormatKindNone && kind <= kLastPackedKind)
    not_emulated("packed and compressed channel formats");
  const std::array widths{given->x, given->y, given->z, given->w};
  const auto channels = static_cast<int>(std::ranges::find(widths, 0) - widths.begin());
  const bool is_even = std::ranges::count(widths, given->x) == channels &&
                       std::ranges::count(widths, 0) == 4 - channels;
  const bool has_width =
      given->x == 32 || given->x == 16 || (given->x == 8 && kind != cudaChannelFormatKindFloat);
  require(is_even && has_width && channels != 3 && kind >= 0 && kind < cudaChannelFormatKindNone,
          cudaErrorInvalidChannelDescriptor);
  return {static_cast<ArrayFormat::Kind>(kind), channels, given->x};
}

}  // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f) {
  return {.x = x, .y = y, .z = z, .w = w, .f = f};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* desc,
                              cudaExtent extent, unsigned flags) {
  return with_context([&](Context& context) {
    set_output(array, nullptr);
    *array = to_cuda<cudaArray_t>(allocate_array(
        context, format_of(desc), {extent.width, extent.height, extent.depth}, flags));
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* desc, size_t width,
                            size_t height, unsigned flags) {
  const ApiCall call;
  return cudaMalloc3DArray(array, desc, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return with_context([&](Context& context) {
    return array == nullptr ? Status::kSuccess : free_array(context, from_cuda(array));
  });
}
