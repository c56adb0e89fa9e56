// The 2-D copies to and from arrays. Their offsets and widths count bytes.
#include "emulator/api/cudart/copies.h"
#include "emulator/api/cudart/entry.h"
#include "emulator/core/memory/array.h"

using namespace gpufault::emulator;

namespace {

CopyEnd array_end(cudaArray_const_t array, size_t x, size_t y) {
  return {.position = {x, y}, .array = object_of<Array>(array)};
}

Copy to_array(const CopyEnd& array, const void* from, size_t pitch, const Extent& extent,
              cudaMemcpyKind kind) {
  Copy copy = with_direction({array, pitched_end(from, pitch, extent.width), extent}, kind);
  require(copy.to.side != CopyEnd::Side::kHost, cudaErrorInvalidMemcpyDirection);
  return copy;
}

Copy from_array(void* to, size_t pitch, const CopyEnd& array, const Extent& extent,
                cudaMemcpyKind kind) {
  Copy copy = with_direction({pitched_end(to, pitch, extent.width), array, extent}, kind);
  require(copy.from.side != CopyEnd::Side::kHost, cudaErrorInvalidMemcpyDirection);
  return copy;
}

}  // namespace

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                                size_t spitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return with_context([&](Context&) {
    return copy_synchronously(
        to_array(array_end(dst, wOffset, hOffset), src, spitch, {width, height}, kind),
        stream_of(nullptr));
  });
}
PER_THREAD_VARIANT(cudaMemcpy2DToArray, _ptds)

cudaError_t cudaMemcpy2DFromArray(void* dst, size_t dpitch, cudaArray_const_t src, size_t wOffset,
                                  size_t hOffset, size_t width, size_t height,
                                  cudaMemcpyKind kind) {
  return with_context([&](Context&) {
    return copy_synchronously(
        from_array(dst, dpitch, array_end(src, wOffset, hOffset), {width, height}, kind),
        stream_of(nullptr));
  });
}
PER_THREAD_VARIANT(cudaMemcpy2DFromArray, _ptds)
