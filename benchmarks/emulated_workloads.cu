// What benchmarks/kernels.cpp measures, each in a process of its own: `emulated-workloads NAME
// SIZE`. It prints the CPU seconds of the emulated work and of the same work in a plain loop, and
// fails if their results differ.
#include <cuda_fp16.h>
#include <sched.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <numeric>
#include <string>
#include <vector>

namespace {

constexpr int kTile = 16;

__global__ void add(const float* left, const float* right, float* sum, int count) {
  const auto index = static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x);
  if (index < count) sum[index] = left[index] + right[index];
}

__global__ void multiply(const float* left, const float* right, float* product, int size) {
  __shared__ float left_tile[kTile][kTile];
  __shared__ float right_tile[kTile][kTile];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned row = (blockIdx.y * kTile) + y;
  const unsigned column = (blockIdx.x * kTile) + x;
  float sum = 0;
  for (int at = 0; at < size; at += kTile) {
    left_tile[y][x] = left[(row * size) + at + x];
    right_tile[y][x] = right[((at + y) * size) + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += left_tile[y][k] * right_tile[k][x];
    __syncthreads();
  }
  product[(row * size) + column] = sum;
}

__device__ float step(float x, float y) { return fmaf(x, y, y); }
__device__ __half2 step(const __half2& x, const __half2& y) { return __hfma2(x, y, y); }

template <typename T>
// NOLINTNEXTLINE(performance-unnecessary-value-param): a kernel takes its arguments by value
__global__ void iterate(T* cells, T y) {
  T& cell = cells[(blockIdx.x * blockDim.x) + threadIdx.x];
  T x = cell;
  for (int turn = 0; turn < 1000; ++turn) x = step(x, y);
  cell = x;
}

// Every thread allocates before any frees, and then every other one frees and allocates again.
__global__ void allocate(void** blocks, bool frees_first) {
  const unsigned index = (blockIdx.x * blockDim.x) + threadIdx.x;
  if (frees_first && index % 2 == 0) return;
  if (frees_first) free(blocks[index]);
  blocks[index] = malloc(frees_first ? 32 : 16);
  if (blocks[index] == nullptr) __trap();
}

void require(bool holds) {
  if (!holds) std::exit(EXIT_FAILURE);
}

// CPU time is used, so that other load on the machine matters little.
template <typename Work>
double seconds_of(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

template <typename Work>
double least_seconds(int rounds, const Work& work) {
  std::vector<double> seconds(rounds);
  for (double& taken : seconds) taken = seconds_of(work);
  return std::ranges::min(seconds);
}

// Both functions take two inputs and an output, of `count` floats each.
template <typename Plain, typename Launch>
void compare(std::size_t count, const Plain& plain, const Launch& launch) {
  constexpr int kLeastRounds = 5;
  constexpr std::clock_t kLeastTime = 10 * CLOCKS_PER_SEC;
  const std::size_t bytes = count * sizeof(float);
  std::vector<float> host[3];
  float* device[3];
  for (std::size_t array = 0; array < 3; ++array) {
    host[array].resize(count);
    for (std::size_t at = 0; at < count; ++at)
      host[array][at] = static_cast<float>(at % (5 + array));
    require(cudaMalloc(&device[array], bytes) == cudaSuccess);
    if (array < 2) cudaMemcpy(device[array], host[array].data(), bytes, cudaMemcpyDefault);
  }
  // A virtual machine's speed changes from second to second, so the two take turns for a while.
  std::vector<double> plain_seconds;
  std::vector<double> emulated_seconds;
  const std::clock_t start = std::clock();
  for (int round = 0; round < kLeastRounds || std::clock() - start < kLeastTime; ++round) {
    plain_seconds.push_back(seconds_of([&] {
      plain(host[0].data(), host[1].data(), host[2].data());
      asm volatile("" ::: "memory");
    }));
    emulated_seconds.push_back(seconds_of([&] {
      launch(device[0], device[1], device[2]);
      require(cudaDeviceSynchronize() == cudaSuccess);
    }));
  }
  cudaMemcpy(host[0].data(), device[2], bytes, cudaMemcpyDefault);
  require(host[0] == host[2]);
  std::printf("%f %f\n", std::ranges::min(emulated_seconds), std::ranges::min(plain_seconds));
}

void vector_add(int count) {
  compare(
      count,
      [&](const float* left, const float* right, float* sum) {
        for (int at = 0; at < count; ++at) sum[at] = left[at] + right[at];
      },
      [&](auto... arrays) { add<<<(count + 255) / 256, 256>>>(arrays..., count); });
}

// Adds the start of arrays that fill most of a device, and are otherwise never touched.
void sparse_add(int count) {
  constexpr std::size_t kBytes = std::size_t{2} << 30U;
  float* arrays[3];
  for (float*& array : arrays) require(cudaMalloc(&array, kBytes) == cudaSuccess);
  cudaMemset(arrays[0], 0, count * sizeof(float));
  cudaMemset(arrays[1], 0, count * sizeof(float));
  add<<<(count + 255) / 256, 256>>>(arrays[0], arrays[1], arrays[2], count);
  require(cudaDeviceSynchronize() == cudaSuccess);
}

// In place of a plain loop, this has the same kernel on floats. Both converge on 1.
void half_pairs(int blocks) {
  const auto seconds = [&](auto one, auto half) {
    decltype(one)* cells = nullptr;
    require(cudaMallocManaged(&cells, sizeof one * 256 * blocks) == cudaSuccess);
    const double least = least_seconds(5, [&] {
      iterate<<<blocks, 256>>>(cells, half);
      require(cudaDeviceSynchronize() == cudaSuccess);
    });
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits must be equal
    require(std::memcmp(&cells[7], &one, sizeof one) == 0);
    return least;
  };
  const double of_halves = seconds(__float2half2_rn(1), __float2half2_rn(0.5F));
  std::printf("%f %f\n", of_halves, seconds(1.0F, 0.5F));
}

void tiled_product(int size) {
  const auto plain = [&](const float* left, const float* right, float* product) {
    for (int row = 0; row < size; ++row) {
      for (int column = 0; column < size; ++column) {
        float sum = 0;
        for (int k = 0; k < size; ++k) sum += left[(row * size) + k] * right[(k * size) + column];
        product[(row * size) + column] = sum;
      }
    }
  };
  compare(static_cast<std::size_t>(size) * size, plain, [&](auto... arrays) {
    multiply<<<dim3(size / kTile, size / kTile), dim3(kTile, kTile)>>>(arrays..., size);
  });
}

void device_malloc(int count) {
  void** blocks = nullptr;
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, std::size_t{1} << 30U);
  cudaMalloc(&blocks, count * sizeof(void*));
  std::printf("%f 0\n", least_seconds(1, [&] {
                for (const bool frees_first : {false, true})
                  allocate<<<count / 100, 100>>>(blocks, frees_first);
                require(cudaDeviceSynchronize() == cudaSuccess);
              }));
}

// Freeing every other block leaves gaps that the larger blocks after them do not fit.
template <typename Allocate, typename Free>
void churn(int count, const Allocate& allocate, const Free& free) {
  std::vector<void*> blocks(count);
  require(cudaFree(nullptr) == cudaSuccess);
  std::printf("%f 0\n", least_seconds(3, [&] {
                for (void*& block : blocks) require(allocate(&block, 256) == cudaSuccess);
                for (int at = 0; at < count; at += 2) require(free(blocks[at]) == cudaSuccess);
                for (int at = 0; at < count; at += 2)
                  require(allocate(&blocks[at], 512) == cudaSuccess);
                for (void* block : blocks) require(free(block) == cudaSuccess);
                require(cudaDeviceSynchronize() == cudaSuccess);
              }));
}

#if CUDART_VERSION >= 12080
// Launches one kernel from a module of that many megabytes.
void large_module(int megabytes) {
  const std::size_t bytes = static_cast<std::size_t>(megabytes) << 20U;
  std::string text = ".version 8.0\n.target sm_75\n.address_size 64\n";
  text.reserve(bytes + (bytes / 8));
  for (int kernel = 0; text.size() < bytes; ++kernel) {
    text += ".visible .entry k" + std::to_string(kernel) +
            "() {\n.reg .b32 %r<500>;\nmov.u32 %r0, %ctaid.x;\n";
    for (int at = 1; at < 500; ++at) {
      text += "add.s32 %r" + std::to_string(at) + ", %r" + std::to_string(at - 1) + ", 3;\n";
    }
    text += "ret;\n}\n";
  }
  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  require(cudaLibraryLoadData(&library, text.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0) ==
          cudaSuccess);
  require(cudaLibraryGetKernel(&kernel, library, "k7") == cudaSuccess);
  require(cudaLaunchKernel(static_cast<const void*>(kernel), 1, 256, nullptr, 0, nullptr) ==
          cudaSuccess);
  require(cudaDeviceSynchronize() == cudaSuccess);
}
#endif

}  // namespace

int main(int count, char** arguments) {
  require(count == 3);
  // Kernels run on a thread of their own, and one CPU may be slower than another.
  cpu_set_t this_cpu{};
  CPU_SET(sched_getcpu(), &this_cpu);
  require(sched_setaffinity(0, sizeof this_cpu, &this_cpu) == 0);
  const std::string name = arguments[1];
  const int size = std::stoi(arguments[2]);
  if (name == "vector-add") {
    vector_add(size);
  } else if (name == "half-pairs") {
    half_pairs(size);
  } else if (name == "sparse-add") {
    sparse_add(size);
  } else if (name == "tiled-product") {
    tiled_product(size);
  } else if (name == "device-malloc") {
    device_malloc(size);
  } else if (name == "cuda-malloc") {
    churn(size, [](void** block, std::size_t bytes) { return cudaMalloc(block, bytes); }, cudaFree);
  } else if (name == "pool-malloc") {
    churn(
        size,
        [](void** block, std::size_t bytes) { return cudaMallocAsync(block, bytes, nullptr); },
        [](void* block) { return cudaFreeAsync(block, nullptr); });
#if CUDART_VERSION >= 12080
  } else if (name == "large-module") {
    large_module(size);
#endif
  } else {
    return EXIT_FAILURE;
  }
}
