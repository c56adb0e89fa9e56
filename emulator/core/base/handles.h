// The objects behind the opaque handles that a program holds. Callers must hold the monitor's lock.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>

namespace gpufault::emulator {

// Here and in memory/, a context is only an owner, which is told from others by its address.
class Context;
class Handles;

// A number that is never used twice and is no valid address, so a stale handle is always noticed.
enum class Handle : std::uintptr_t {};

enum class HandleKind : std::uint8_t {
  kContext,
  kStream,
  kEvent,
  kGraph,
  kGraphNode,
  kGraphExec,
  kLibrary,
  kKernel,
  kModule,
  kFunction,
  kPhysicalMemory,
  kArray,
  kTexture,
  kMemoryPool,
};

// The base of every class with handles. Each also declares `static constexpr HandleKind kKind`.
class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;

  [[nodiscard]] Handle handle() const { return handle_; }

 private:
  friend class Handles;
  // This is called when the handle dies. Queued work may keep the object itself for longer.
  virtual void on_destroy(Handles& /*handles*/) {}

  Handle handle_{};
};

class Handles {
 public:
  // Gives the object a handle, which dies with `owner` unless that is null.
  template <typename T>
  T& add(const std::shared_ptr<T>& object, const Context* owner) {
    insert(T::kKind, object, owner);
    return *object;
  }

  // Returns null unless the handle is a live one of T's kind.
  template <typename T>
  [[nodiscard]] std::shared_ptr<T> find(Handle handle) const {
    return std::static_pointer_cast<T>(look_up(T::kKind, handle));
  }

  // Throws ApiError with the status that CUDA gives for a handle that is bad in this way.
  template <typename T>
  [[nodiscard]] std::shared_ptr<T> get(Handle handle) const {
    std::shared_ptr<T> object = find<T>(handle);
    if (!object) reject(T::kKind, handle);
    return object;
  }

  // Does nothing if the handle is dead already.
  void destroy(Handle handle);
  void destroy_all(const Context& owner);

  // Returns true for a handle of any kind that has been used as a pointer.
  static bool looks_like_handle(std::uint64_t address);

 private:
  struct Entry {
    std::shared_ptr<Resource> object;
    const Context* owner = nullptr;
  };

  void insert(HandleKind kind, const std::shared_ptr<Resource>& object, const Context* owner);
  [[nodiscard]] std::shared_ptr<Resource> look_up(HandleKind kind, Handle handle) const;
  [[noreturn]] void reject(HandleKind kind, Handle handle) const;

  std::map<Handle, Entry> live_;
  std::set<Handle> died_with_context_;
  std::uint64_t issued_ = 0;
};

}  // namespace gpufault::emulator
