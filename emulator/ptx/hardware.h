// What running code can see of the machine around it, and how it can fail.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace gpufault::emulator::ptx {

enum class FaultKind : std::uint8_t {
  kIllegalAddress,
  kMisalignedAddress,
  kInvalidAddressSpace,
  kIllegalInstruction,
  kInvalidPc,
  kStackOverflow,
  kAssert,
  kTrap,
};

// Thrown by the instruction that faults.
struct Fault {
  FaultKind kind;
  std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();
};

// Thrown to abandon a kernel whose context is gone.
struct Abandoned {};

// A stretch of addresses that the device can reach, and the host memory that holds it.
struct Window {
  std::uint64_t begin = 0;
  std::uint64_t size = 0;
  std::shared_ptr<std::byte> data;

  [[nodiscard]] bool holds(std::uint64_t address, std::uint64_t bytes) const {
    return bytes <= size && address - begin <= size - bytes;
  }
  [[nodiscard]] std::byte* at(std::uint64_t address) const {
    return data.get() + (address - begin);
  }
};

class Hardware {
 public:
  Hardware() = default;
  Hardware(const Hardware&) = delete;
  Hardware& operator=(const Hardware&) = delete;
  virtual ~Hardware() = default;

  virtual std::optional<Window> window_at(std::uint64_t address) = 0;
  // Gives 0 when the heap is exhausted.
  virtual std::uint64_t allocate_on_heap(std::uint64_t bytes) = 0;
  virtual void free_on_heap(std::uint64_t address) = 0;
  virtual void print_assertion(const std::string& line) = 0;
  virtual bool is_context_gone() = 0;
};

// Generic addresses of the spaces that are not global. No host pointer looks like these.
inline constexpr std::uint64_t kApertureBytes = std::uint64_t{1} << 32U;
inline constexpr std::uint64_t kSharedAperture = 0xfff0'0001'0000'0000;
inline constexpr std::uint64_t kLocalAperture = 0xfff0'0002'0000'0000;
inline constexpr std::uint64_t kCodeAperture = 0xfff0'0003'0000'0000;
inline constexpr std::uint64_t kFunctionSpacing = 256;

}  // namespace gpufault::emulator::ptx
