// Mistakes whose error says little, one for each argument. Tests find a line by the comment at its
// end.
#include <cuda_runtime.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace {

template <typename T>
T* on_device(const T& value) {
  T* copy = nullptr;
  cudaMalloc(&copy, sizeof value);
  cudaMemcpy(copy, &value, sizeof value, cudaMemcpyHostToDevice);
  return copy;
}

struct Span {
  int* cells;
  int count;
};

struct Store {
  int slot = 0;
};

struct Filler : virtual Store {};

struct Shape {
  __host__ __device__ virtual int sides() const { return 0; }
  __host__ __device__ virtual int corners() const { return sides(); }
};

__device__ int device_table[4];

__global__ void by_reference(const Span& span) { span.cells[0] = 1; }
__global__ void by_value(int value, Span span) { span.cells[0] = value; }
__global__ void by_pointer(const Span* span) { span->cells[0] = 1; }
__global__ void through_base(Filler* filler) { filler->slot = 1; }
__global__ void ask(const Shape* shape, int* out) { *out = shape->corners(); }
__global__ void build(Shape* shape) { new (shape) Shape; }
__global__ void mark(char* table, int row, int width) {
  const int index = row * width;
  table[index] = 1;
}
__global__ void number(int* cells, unsigned count) {
  const unsigned index = (blockIdx.x * blockDim.x) + threadIdx.x;
  if (index < count) cells[index] = 1;
}

void number_cells(int blocks, unsigned count) {
  std::vector<int> host(1000);
  int* cells = nullptr;
  cudaMalloc(&cells, host.size() * sizeof(int));
  number<<<blocks, 256>>>(cells, count);  // short grid
  cudaGetLastError();
  cudaMemcpy(host.data(), cells, host.size() * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(cells);
}

__global__ void shift_left(int* cells) { cells[threadIdx.x - 1] = 1; }
__global__ void store_at(int* cells, std::int64_t index) { cells[index] = 1; }

template <typename Body>
__global__ void each(Body body) {
  body();
}

// Its name is too long for the demangler.
template <int... Many>
__global__ void verbose(int* cell) {
  *cell = 1;
}

template <int... Many>
void launch_verbose(std::integer_sequence<int, Many...> /*numbers*/) {
  verbose<Many...><<<1, 1>>>(nullptr);
}

struct Ramp {
  int* steps = on_device(0);

  void build() {
    each<<<1, 1>>>([this] __device__() { steps[0] = 1; });
  }
};

void far_from_freed() {
  int* used = on_device(0);  // given
  void* other = nullptr;
  cudaMalloc(&other, 4 << 20);
  cudaFree(other);
  store_at<<<1, 1>>>(used, 1 << 28);
}

// Both arrays are given to the kernel, and the wild address lies just before the second.
__global__ void store_in_first(int* first, int* second, std::int64_t index) {
  *second = 0;
  first[index] = 1;
}

void reach_other_array() {
  int* first = nullptr;
  int* second = nullptr;
  cudaMalloc(&first, 4 << 20);  // first array
  cudaMalloc(&second, 4 << 20);
  store_in_first<<<1, 1>>>(first, second, second - first - 1);
}

void fault_in_second_replay() {
  Span* span = on_device(Span{on_device(0), 1});
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t step = nullptr;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  by_pointer<<<1, 1, 0, cudaStreamPerThread>>>(span);
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphInstantiate(&step, graph, 0);
  cudaGraphLaunch(step, nullptr);
  cudaMemset(span, 0, sizeof(Span));
  cudaGraphLaunch(step, nullptr);  // second replay
}

__global__ void await(const volatile int* gate) {
  while (*gate == 0) {
  }
}

void launch_first_behind_gate() {
  int* gate = nullptr;
  int* cell = on_device(0);
  cudaMallocHost(&gate, sizeof(int));
  await<<<1, 1>>>(gate);
  store_at<<<1, 1>>>(cell, 0);
  *gate = 1;
}

void register_stack() {
  int cell = 0;
  cudaHostRegister(&cell, sizeof cell, 0);  // registered stack
  cudaMemset(&cell, 0, sizeof cell);
  cudaDeviceReset();
}

void destroy_twice() {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamDestroy(stream);  // first destroy
  cudaStreamDestroy(stream);  // second destroy
}

void free_twice() {
  int* cell = on_device(0);
  cudaFree(cell);  // first free
  cudaFree(cell);
}

void copy_to_array() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<char>();
  cudaArray_t array = nullptr;
  cudaMallocArray(&array, &format, 4, 4);
  cudaMemcpy(array, "text", 4, cudaMemcpyHostToDevice);
}

void copy_backwards() {
  int* pinned = nullptr;
  cudaMallocHost(&pinned, sizeof(int));
  cudaMemcpyAsync(on_device(0), pinned, sizeof(int), cudaMemcpyDeviceToHost);  // backwards
}

void overflow_index() {
  char* table = nullptr;
  cudaMalloc(&table, std::size_t{524'800} * 4096);
  mark<<<1, 1>>>(table, 524'799, 4096);
}

void overflow_size() {
  void* table = nullptr;
  cudaMalloc(&table, static_cast<std::size_t>(-1'794'967'296));
}

void leak() {
  void* memory = nullptr;
  for (int turn = 0; turn < 3; ++turn) cudaMalloc(&memory, 100);  // device leak
  cudaFree(memory);
  cudaMallocHost(&memory, 7);  // pinned leak
}

// Its destructor runs after CUDA has shut down.
std::unique_ptr<int, decltype(&cudaFree)> freed_late(nullptr, cudaFree);

std::map<std::string, void (*)()> causes() {
  return {
      {"reference", [] { by_reference<<<1, 1>>>(Span{on_device(0), 1}); }},
      {"struct", [] { by_value<<<1, 1>>>(1, Span{std::vector<int>(4).data(), 4}); }},
      {"shallow-copy",
       [] { by_pointer<<<1, 1>>>(on_device(Span{std::vector<int>(4).data(), 4})); }},
      {"device-variable", [] { store_at<<<1, 1>>>(device_table, 1); }},
      {"this", [] { Ramp().build(); }},
      {"virtual-base", [] { through_base<<<1, 1>>>(on_device(Filler())); }},
      {"virtual-function", [] { ask<<<1, 1>>>(on_device(Shape()), on_device(0)); }},
      {"built-on-device",
       [] {
         Shape* shape = on_device(Shape());
         build<<<1, 1>>>(shape);
         ask<<<1, 1>>>(shape, on_device(0));
       }},
      {"index-overflow", overflow_index},
      {"index-below-zero", [] { shift_left<<<1, 1>>>(on_device(0)); }},
      {"size-overflow", overflow_size},
      {"wild-index", [] { store_at<<<1, 1>>>(on_device(0), std::int64_t{1} << 58); }},
      {"wild-pointer", [] { store_at<<<1, 1>>>(on_device(0) + (std::int64_t{1} << 58), 0); }},
      {"far-from-freed", far_from_freed},
      {"reach-other-array", reach_other_array},
      {"second-replay", fault_in_second_replay},
      {"first-behind-gate", launch_first_behind_gate},
      {"register-stack", register_stack},
      {"absent-device", [] { cudaSetDevice(8); }},
      {"unknown-flag", [] { cudaSetDeviceFlags(4096); }},
      {"too-much-shared",
       [] {
         cudaFuncSetAttribute(store_at, cudaFuncAttributeMaxDynamicSharedMemorySize, 150'000);
       }},
      {"destroy-twice", destroy_twice},
      {"free-twice", free_twice},
      {"free-host-memory", [] { cudaFree(std::vector<int>(4).data()); }},
      {"copy-to-array", copy_to_array},
      {"copy-backwards", copy_backwards},
      {"long-name", [] { launch_verbose(std::make_integer_sequence<int, 300>()); }},
      {"leak", leak},
      {"grid-rounded-down", [] { number_cells(1000 / 256, 1000); }},
      {"grid-rounded-up", [] { number_cells(4, 1000); }},
      {"spare-room", [] { number_cells(4, 512); }},
      {"freed-late", [] { freed_late.reset(on_device(0)); }},
  };
}

}  // namespace

int main(int /*count*/, char** arguments) {
  causes().at(arguments[1])();
  cudaDeviceSynchronize();
}
