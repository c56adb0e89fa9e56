// Every call is checked, and the message still names the wrong line.
#include <cstdio>
#include <cstdlib>

#define CHECK(call) check(call, __LINE__)

void check(cudaError_t error, int line) {
  if (error == cudaSuccess) return;
  std::printf("line %d: %s\n", line, cudaGetErrorString(error));
  std::exit(1);
}

__global__ void look_up(const float* table, const int* ids, float* out) {
  out[threadIdx.x] = table[ids[threadIdx.x]];
}

__global__ void scale(float* values) { values[threadIdx.x] *= 2; }

int main() {
  const int host_ids[4] = {3, 1, 2000000, 0};
  float* table = nullptr;
  float* out = nullptr;
  int* ids = nullptr;
  CHECK(cudaMalloc(&ids, sizeof host_ids));
  CHECK(cudaMalloc(&out, 4 * sizeof(float)));
  CHECK(cudaMalloc(&table, 1000 * sizeof(float)));
  CHECK(cudaMemset(table, 0, 1000 * sizeof(float)));
  CHECK(cudaMemcpy(ids, host_ids, sizeof host_ids, cudaMemcpyHostToDevice));

  look_up<<<1, 4>>>(table, ids, out);
  CHECK(cudaGetLastError());
  scale<<<1, 4>>>(out);
  CHECK(cudaGetLastError());

  float result[4];
  CHECK(cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost));
  std::printf("first result: %g\n", result[0]);
}
