// Texture objects can be made and are checked, but kernels cannot sample them.
#include "emulator/api/cudart/entry.h"
#include "emulator/core/memory/array.h"

using namespace gpufault::emulator;

namespace {

struct Texture : Resource {
  static constexpr HandleKind kKind = HandleKind::kTexture;
};

}  // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* pTexObject,
                                    const cudaResourceDesc* pResDesc,
                                    const cudaTextureDesc* pTexDesc,
                                    const cudaResourceViewDesc* pResViewDesc) {
  return with_context([&](Context& context) {
    require(pResDesc != nullptr && pTexDesc != nullptr);
    if (pResDesc->resType != cudaResourceTypeArray || pResViewDesc != nullptr) {
      not_emulated("a texture on anything but a plain array");
    }
    const ArrayFormat format = object_of<Array>(pResDesc->res.array.array)->format;
    if (format.kind != ArrayFormat::Kind::kFloat) {
      const bool normalizes = pTexDesc->readMode == cudaReadModeNormalizedFloat;
      require(!normalizes || format.channel_bits <= 16, cudaErrorInvalidNormSetting);
      require(normalizes || pTexDesc->filterMode == cudaFilterModePoint,
              cudaErrorInvalidFilterSetting);
    }
    set_output(pTexObject, 0);
    *pTexObject =
        to_cuda<cudaTextureObject_t>(system().handles.add(std::make_shared<Texture>(), &context));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texObject) {
  return with_context([&](Context&) { destroy<Texture>(texObject); });
}
