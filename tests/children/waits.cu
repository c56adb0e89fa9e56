// Programs that use streams and host-visible memory, one for each argument. Those whose names begin
// with "bad-" lack one wait, and the comments mark the lines that a finding must name.
#include <cuda_runtime.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr int kCount = 32;
constexpr std::size_t kBytes = kCount * sizeof(int);
constexpr auto kAny = cudaMemcpyDefault;

__global__ void ramp(int* to) {
  to[threadIdx.x] = static_cast<int>(threadIdx.x) + 1;  // ramp store
}

__global__ void twice(int* to, const int* from) {
  const int value = from[threadIdx.x];  // twice load
  to[threadIdx.x] = 2 * value;
}

__global__ void count(int* total) {
  atomicAdd(total, 1);  // count
}

__global__ void set_every_other(int* to, int value) { to[std::size_t{2} * threadIdx.x] = value; }

__global__ void raise_flag(volatile int* flag) {
  __threadfence_system();
  *flag = 1;
}

__global__ void await_flag(const volatile int* flag) {
  while (*flag == 0) {
  }
}

__global__ void await_flag_atomically(int* flag) {
  for (unsigned tries = 0; atomicAdd(flag, 0) == 0 && tries < ~0U; ++tries) {
  }
}

__managed__ int managed_total;

// A kernel's first launch may wait for the kernels that are running, unless it has been loaded.
template <typename... Kernels>
void load(Kernels... kernels) {
  cudaFuncAttributes attributes{};
  (cudaFuncGetAttributes(&attributes, kernels), ...);
}

void expect(bool is_right) {
  if (!is_right) std::abort();
}

int temporary_file() { return memfd_create("waits", 0); }

struct Bench {
  Bench() {
    load(ramp, twice, raise_flag);
    cudaStreamCreate(&one);
    cudaStreamCreate(&two);
    cudaStreamCreateWithFlags(&loose, cudaStreamNonBlocking);
    cudaEventCreate(&event);
    for (int** device : {&a, &b, &c}) {
      cudaMalloc(device, 2 * kBytes);
      cudaMemset(*device, 0, 2 * kBytes);
    }
    cudaMallocHost(&pinned, 2 * kBytes);
    cudaMallocManaged(&managed, 2 * kBytes);
    for (int index = 0; index < 2 * kCount; ++index) pinned[index] = managed[index] = 0;
    cudaDeviceSynchronize();
  }
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;
  ~Bench() {
    expect(cudaDeviceSynchronize() == cudaSuccess);
    for (int* memory : {a, b, c, managed}) cudaFree(memory);
    cudaFreeHost(pinned);
  }

  void order(cudaStream_t first, cudaStream_t second) const {
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event);
  }

  void produce_and_download() const {
    ramp<<<1, kCount, 0, one>>>(a);
    cudaMemcpyAsync(pinned, a, kBytes, kAny, one);  // download
  }

  // Forks from `one` to `two` and back, with the writer in one branch and the reader in the other.
  void run_graph(bool has_edge) const {
    cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
    order(one, two);
    ramp<<<1, kCount, 0, one>>>(a);
    ramp<<<1, kCount, 0, two>>>(c);
    if (has_edge) order(one, two);
    twice<<<1, kCount, 0, two>>>(b, a);  // captured launch
    order(two, one);
    cudaGraph_t graph = nullptr;
    cudaStreamEndCapture(one, &graph);
    cudaGraphExec_t executable = nullptr;
    cudaGraphInstantiateWithFlags(&executable, graph, 0);
    for (cudaStream_t stream : {one, one, loose}) cudaGraphLaunch(executable, stream);
    twice<<<1, kCount, 0, loose>>>(c, b);
    ramp<<<1, kCount, 0, loose>>>(a);
  }

  cudaStream_t one = nullptr;
  cudaStream_t two = nullptr;
  cudaStream_t loose = nullptr;
  cudaEvent_t event = nullptr;
  int* a = nullptr;
  int* b = nullptr;
  int* c = nullptr;
  int* pinned = nullptr;
  int* managed = nullptr;
};

void read_first(void* cells) {
  expect(*static_cast<int*>(cells) == 1);  // callback read
}

void set_true(void* flag) { *static_cast<std::atomic<bool>*>(flag) = true; }

void await_true(void* flag) {
  while (!*static_cast<std::atomic<bool>*>(flag)) std::this_thread::yield();
}

using Scenarios = std::map<std::string, void (*)(const Bench&)>;

Scenarios bad_between_streams() {
  return {
      {"bad-two-streams",
       [](const Bench& m) {
         ramp<<<1, kCount, 0, m.one>>>(m.a);  // first launch
         usleep(20'000);
         twice<<<1, kCount, 0, m.two>>>(m.b, m.a);  // second launch
       }},
      {"bad-event-too-early",
       [](const Bench& m) {
         m.order(m.one, m.two);
         ramp<<<1, kCount, 0, m.one>>>(m.a);
         twice<<<1, kCount, 0, m.two>>>(m.b, m.a);
       }},
      {"bad-non-blocking",
       [](const Bench& m) {
         cudaMemset(m.a, 0, kBytes);  // memset
         count<<<1, kCount, 0, m.loose>>>(m.a);
       }},
      {"bad-buffer-reused",
       [](const Bench& m) {
         for (int turn = 0; turn < 3; ++turn) {
           cudaMemcpyAsync(m.a, m.pinned, kBytes, kAny, m.one);  // next upload
           m.order(m.one, m.two);
           twice<<<1, kCount, 0, m.two>>>(m.b, m.a);
         }
       }},
      {"bad-destroyed-stream",
       [](const Bench& m) {
         ramp<<<1, kCount, 0, m.one>>>(m.a);
         cudaStreamDestroy(m.one);
         cudaStream_t fresh = nullptr;
         cudaStreamCreate(&fresh);
         twice<<<1, kCount, 0, fresh>>>(m.b, m.a);
       }},
      {"bad-free",
       [](const Bench& m) {
         int* scratch = nullptr;
         cudaMallocAsync(&scratch, kBytes, m.one);
         m.order(m.one, m.two);
         ramp<<<1, kCount, 0, m.two>>>(scratch);
         cudaFreeAsync(scratch, m.one);  // early free
       }},
      {"bad-graph", [](const Bench& m) { m.run_graph(false); }},
  };
}

Scenarios bad_on_host() {
  return {
      {"bad-sleep",
       [](const Bench& m) {
         m.produce_and_download();
         usleep(20'000);
         expect(m.pinned[0] == 1);  // read after sleep
       }},
      {"bad-other-stream-awaited",
       [](const Bench& m) {
         m.produce_and_download();
         cudaStreamSynchronize(m.two);
         expect(m.pinned[0] == 1);  // read after wrong wait
       }},
      {"bad-query-ignored",
       [](const Bench& m) {
         m.produce_and_download();
         cudaStreamQuery(m.one);
         expect(m.pinned[0] == 1);  // read after query
       }},
      {"bad-source-overwritten",
       [](const Bench& m) {
         cudaMemcpyAsync(m.a, m.pinned, kBytes, kAny, m.one);  // upload
         m.pinned[5] = 9;                                      // early write
       }},
      {"bad-second-half",
       [](const Bench& m) {
         ramp<<<1, kCount, 0, m.one>>>(m.managed + kCount);
         int sum = 0;
         for (int index = 0; index < kCount; ++index) sum += m.managed[index];
         expect(sum + m.managed[kCount] == 1);  // second half
       }},
      {"bad-managed-variable",
       [](const Bench&) {
         int* total = &managed_total;
         count<<<1, kCount>>>(total);
         expect(managed_total == kCount);  // managed variable
       }},
      {"bad-registered",
       [](const Bench& m) {
         std::vector<int> cells(1 << 18);
         cudaHostRegister(cells.data(), cells.size() * sizeof(int), 0);
         cudaMemcpyAsync(cells.data(), m.a, kBytes, kAny, m.one);  // registered download
         expect(cells[0] == 0);                                    // registered read
         cudaStreamSynchronize(m.one);
         cudaHostUnregister(cells.data());
       }},
      {"bad-small-registered",
       [](const Bench& m) {
         std::vector<int> cells(kCount);
         cudaHostRegister(cells.data(), kBytes, 0);
         cudaMemcpyAsync(cells.data(), m.a, kBytes, kAny, m.one);
         expect(cells[kCount - 1] == 0);  // small read
         cudaStreamSynchronize(m.one);
         cudaHostUnregister(cells.data());
       }},
      {"bad-callback",
       [](const Bench& m) {
         m.produce_and_download();
         cudaLaunchHostFunc(m.two, read_first, m.pinned);
       }},
      {"bad-file",
       [](const Bench& m) {
         m.produce_and_download();
         expect(write(temporary_file(), m.pinned, kBytes) == kBytes);  // early file
       }},
  };
}

Scenarios good_between_streams() {
  return {
      {"events",
       [](const Bench& m) {
         for (int turn = 0; turn < 3; ++turn) {
           ramp<<<1, kCount, 0, m.one>>>(m.a);
           m.order(m.one, m.two);
           m.order(m.two, m.loose);
           twice<<<1, kCount, 0, m.loose>>>(m.b, m.a);
           m.order(m.loose, m.one);
         }
       }},
      {"legacy-stream",
       [](const Bench& m) {
         ramp<<<1, kCount, 0, m.one>>>(m.a);
         twice<<<1, kCount>>>(m.b, m.a);
         ramp<<<1, kCount, 0, m.two>>>(m.a);
       }},
      {"through-the-host",
       [](const Bench& m) {
         ramp<<<1, kCount, 0, m.one>>>(m.a);
         cudaStreamSynchronize(m.one);
         twice<<<1, kCount, 0, m.loose>>>(m.b, m.a);
       }},
      {"shared-input",
       [](const Bench& m) {
         twice<<<1, kCount, 0, m.one>>>(m.b, m.a);
         twice<<<1, kCount, 0, m.two>>>(m.c, m.a);
       }},
      {"interleaved",
       [](const Bench& m) {
         set_every_other<<<1, kCount, 0, m.one>>>(m.a, 1);
         set_every_other<<<1, kCount, 0, m.two>>>(m.a + 1, 2);
         cudaMemset2DAsync(m.b, 8, 1, 4, kCount, m.one);
         cudaMemcpy2DAsync(m.b + 1, 8, m.c, 4, 4, kCount, kAny, m.two);
       }},
      {"atomics-and-equal-values",
       [](const Bench& m) {
         for (cudaStream_t stream : {m.one, m.two}) {
           count<<<1, kCount, 0, stream>>>(m.a);
           set_every_other<<<1, kCount, 0, stream>>>(m.b, 1);
         }
       }},
      {"destroyed-stream",
       [](const Bench& m) {
         ramp<<<1, kCount, 0, m.one>>>(m.managed);
         cudaStreamDestroy(m.one);
         cudaStream_t fresh = nullptr;
         cudaStreamCreate(&fresh);
         twice<<<1, kCount>>>(m.b, m.managed);
         cudaDeviceSynchronize();
         m.managed[0] = 0;
       }},
      {"graph", [](const Bench& m) { m.run_graph(true); }},
      {"old-event",
       [](const Bench& m) {
         ramp<<<1, kCount, 0, m.one>>>(m.a);
         cudaEventRecord(m.event, m.one);
         for (int turn = 0; turn < 4200; ++turn) cudaMemsetAsync(m.c, 0, 4, m.one);
         cudaStreamWaitEvent(m.two, m.event);
         twice<<<1, kCount, 0, m.two>>>(m.b, m.a);
       }},
      {"flag-between-kernels",
       [](const Bench& m) {
         await_flag<<<1, 1, 0, m.two>>>(m.c);
         twice<<<1, kCount, 0, m.two>>>(m.b, m.a);
         ramp<<<1, kCount, 0, m.one>>>(m.a);
         raise_flag<<<1, 1, 0, m.one>>>(m.c);
       }},
      {"flag-set-by-a-copy",
       [](const Bench& m) {
         await_flag_atomically<<<1, 1, 0, m.two>>>(m.c);
         twice<<<1, kCount, 0, m.two>>>(m.b, m.a);
         ramp<<<1, kCount, 0, m.one>>>(m.a);
         cudaMemcpyAsync(m.c, m.a, sizeof(int), kAny, m.one);
       }},
  };
}

Scenarios good_on_host() {
  return {
      {"each-kind-of-wait",
       [](const Bench& m) {
         const std::vector<void (*)(const Bench&)> waits{
             [](const Bench& n) { cudaStreamSynchronize(n.one); },
             [](const Bench&) { cudaDeviceSynchronize(); },
             [](const Bench&) { cudaStreamSynchronize(nullptr); },
             [](const Bench& n) { cudaEventSynchronize(n.event); },
             [](const Bench& n) {
               while (cudaStreamQuery(n.one) == cudaErrorNotReady) {
               }
             },
             [](const Bench& n) {
               while (cudaEventQuery(n.event) == cudaErrorNotReady) {
               }
             },
             [](const Bench& n) { cudaMemcpy(n.pinned + kCount, n.b, 4, kAny); },
             [](const Bench& n) {
               int pageable = 0;
               cudaMemcpyAsync(&pageable, n.b, 4, kAny, n.one);
             },
             [](const Bench&) {
               int* unused = nullptr;
               cudaMalloc(&unused, 4);
               cudaFree(unused);
             }};
         for (const auto wait : waits) {
           m.produce_and_download();
           cudaEventRecord(m.event, m.one);
           wait(m);
           expect(m.pinned[0]-- == 1);
         }
       }},
      {"query-after-wait",
       [](const Bench& m) {
         m.produce_and_download();
         cudaEventRecord(m.event, m.one);
         cudaDeviceSynchronize();
         expect(cudaEventQuery(m.event) == cudaSuccess && cudaStreamQuery(m.one) == cudaSuccess);
       }},
      {"source-read-or-pageable",
       [](const Bench& m) {
         int pageable = 0;
         cudaMemcpyAsync(m.a, m.pinned, kBytes, kAny, m.one);
         cudaMemcpyAsync(m.b, &pageable, sizeof pageable, kAny, m.one);
         pageable = m.pinned[0] + 1;
         expect(pageable == 1);
       }},
      {"halves-of-a-page",
       [](const Bench& m) {
         m.produce_and_download();
         int* half = m.pinned + kCount;
         for (int index = 0; index < kCount; ++index) half[index] += index;
         std::FILE* file = std::tmpfile();
         std::setvbuf(file, nullptr, _IONBF, 0);
         expect(std::fwrite(half, 1, kBytes, file) == kBytes);
         expect(pread(fileno(file), half, kBytes - 4, 4) == kBytes - 4 && half[0] == 1);
       }},
      {"own-fault-handler",
       [](const Bench& m) {
         std::signal(SIGSEGV, [](int) { std::_Exit(0); });
         m.produce_and_download();
         m.pinned[kCount] = 1;
         std::puts("still running");
         std::fflush(stdout);
         *static_cast<volatile int*>(m.a) = 1;
         std::abort();
       }},
      {"callback-wakes-the-host",
       [](const Bench& m) {
         std::atomic<bool> is_done = false;
         m.produce_and_download();
         cudaLaunchHostFunc(m.one, read_first, m.pinned);
         cudaLaunchHostFunc(m.one, set_true, &is_done);
         await_true(&is_done);
         expect(m.pinned[0] == 1);
       }},
      {"host-opens-a-gate",
       [](const Bench& m) {
         std::atomic<bool> is_open = false;
         cudaLaunchHostFunc(m.one, await_true, &is_open);
         twice<<<1, kCount, 0, m.one>>>(m.managed, m.pinned);
         m.pinned[0] = 21;
         is_open = true;
         cudaStreamSynchronize(m.one);
         expect(m.managed[0] == 42);
       }},
      {"flags-in-mapped-memory",
       [](const Bench& m) {
         volatile int* flags = m.pinned + kCount;
         await_flag<<<1, 1, 0, m.one>>>(flags);
         twice<<<1, kCount, 0, m.one>>>(m.managed, m.pinned);
         raise_flag<<<1, 1, 0, m.one>>>(flags + 1);
         m.pinned[0] = 21;
         flags[0] = 1;
         while (flags[1] == 0) std::this_thread::yield();
         expect(m.managed[0] == 42);
       }},
      {"host-threads",
       [](const Bench& m) {
         std::vector<std::jthread> threads;
         for (int* own = m.managed; own < m.managed + kCount; own += 8) {
           threads.emplace_back([own] {
             for (int turn = 0; turn < 200; ++turn) {
               ramp<<<1, 8, 0, cudaStreamPerThread>>>(own);
               cudaStreamSynchronize(cudaStreamPerThread);
               expect(own[7]-- == 8);
             }
           });
         }
         threads.clear();
         expect(m.managed[7] == 7);
       }},
  };
}

}  // namespace

// waits NAME runs one, and with no argument lists the names.
int main(int count, char** arguments) {
  Scenarios all = bad_between_streams();
  for (Scenarios more : {bad_on_host(), good_between_streams(), good_on_host()}) all.merge(more);
  if (count > 1) {
    all.at(arguments[1])(Bench());
  } else {
    for (const auto& [name, scenario] : all) std::puts(name.c_str());
  }
}
