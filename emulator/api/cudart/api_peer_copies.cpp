cudaError_t cudaMemcpyPeer(void* dst, int dstDevice, const void* src, int srcDevice, size_t count) {
  return with_context([&](Context&) {
    return copy_between(linear_copy(dst, src, count, cudaMemcpyDeviceToDevice),
                        context_of(dstDevice), context_of(srcDevice), stream_of(nullptr));
  });
}

cudaError_t cudaMemcpyPeerAsync(void* dst, int dstDevice, const void* src, int srcDevice,
                                size_t count, cudaStream_t stream) {
  return with_context([&](Context&) {
    context_of(dstDevice);
    context_of(srcDevice);
    return copy_asynchronously(linear_copy(dst, src, count, cudaMemcpyDeviceToDevice),
                               stream_of(stream));
  });
}
