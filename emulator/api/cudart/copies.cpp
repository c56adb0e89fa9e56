#include "emulator/api/cudart/copies.h"

#include "emulator/api/cudart/entry.h"
#include "emulator/core/memory/array.h"

namespace gpufault::emulator {
namespace {

using Side = CopyEnd::Side;

// In a 3-D copy, positions within an array count its elements, and so does the copy's width.
std::uint64_t unit_of(const CopyEnd& end) {
  return end.array ? end.array->format.element_bytes() : 1;
}

std::uint64_t unit_of(const Copy& copy) { return unit_of(copy.to.array ? copy.to : copy.from); }

CopyEnd end_of(cudaArray_t array, const cudaPitchedPtr& memory, const cudaPos& position) {
  require((array == nullptr) != (memory.ptr == nullptr),
          "each end of the copy needs either an array or a pointer");
  CopyEnd end{.address = address_of(memory.ptr),
              .layout = {.pitch = memory.pitch, .rows = memory.ysize},
              .array = array != nullptr ? object_of<Array>(array) : nullptr};
  end.position = {saturating_product(position.x, unit_of(end)), position.y, position.z};
  return end;
}

}  // namespace

Copy with_direction(Copy copy, cudaMemcpyKind kind) {
  const auto direction = static_cast<unsigned>(kind);
  require(direction <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (direction == cudaMemcpyDefault) return copy;
  const bool is_within_devices = direction == cudaMemcpyDeviceToDevice;
  const bool is_to_device = is_within_devices || direction == cudaMemcpyHostToDevice;
  const bool is_from_device = is_within_devices || direction == cudaMemcpyDeviceToHost;
  copy.to.side = is_to_device ? Side::kDevice : Side::kHost;
  copy.from.side = is_from_device ? Side::kDevice : Side::kHost;
  return copy;
}

Copy linear_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return with_direction({pitched_end(to, bytes, bytes), pitched_end(from, bytes, bytes), {bytes}},
                        kind);
}

CopyEnd pitched_end(const void* pointer, std::size_t pitch, std::size_t width) {
  require(pitch >= width, Status::kInvalidPitch);
  return {.address = address_of(pointer), .layout = {.pitch = pitch, .rows = 1}};
}

Copy copy_of(const cudaMemcpy3DParms* parameters) {
  if (parameters == nullptr) fail(Status::kInvalidValue);
  const cudaExtent& extent = parameters->extent;
  Copy copy{end_of(parameters->dstArray, parameters->dstPtr, parameters->dstPos),
            end_of(parameters->srcArray, parameters->srcPtr, parameters->srcPos)};
  require(!copy.to.array || !copy.from.array || unit_of(copy.to) == unit_of(copy.from),
          "the arrays' elements differ in size");
  copy.extent = {saturating_product(extent.width, unit_of(copy)), extent.height, extent.depth};
  return with_direction(copy, parameters->kind);
}

}  // namespace gpufault::emulator
