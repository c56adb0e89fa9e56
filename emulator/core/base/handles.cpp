#include "emulator/core/base/handles.h"

#include <string>
#include <vector>

#include "emulator/core/base/hooks.h"
#include "emulator/core/base/status.h"

namespace gpufault::emulator {
namespace {

// A handle holds its serial number and its kind, so a dead one is recognised without a record of
// it. It is aligned as a pointer would be, because some programs keep flags in the lowest bits.
constexpr std::uintptr_t kFirstHandle = 0x00c0'0000'0000'0000;
constexpr std::uintptr_t kKindStep = 16;
constexpr std::uintptr_t kSerialStep = 256 * kKindStep;

bool is_of_kind(Handle handle, HandleKind kind) {
  return static_cast<std::uintptr_t>(handle) % kSerialStep ==
         static_cast<std::uintptr_t>(kind) * kKindStep;
}

struct BadHandleRule {
  const char* noun;
  Status if_unknown;
  Status if_destroyed = if_unknown;
  Status if_context_is_gone = if_unknown;
};

// The use of a dead handle is undefined, so the exceptions are what GPUs have been seen to return.
BadHandleRule rule_for(HandleKind kind) {
  switch (kind) {
    case HandleKind::kContext:
      return {"context", Status::kInvalidContext};
    case HandleKind::kStream:
      return {"stream", Status::kInvalidHandle, Status::kContextIsDestroyed};
    case HandleKind::kEvent:
      return {"event", Status::kInvalidHandle, Status::kInvalidHandle, Status::kContextIsDestroyed};
    case HandleKind::kGraph:
      return {"graph", Status::kInvalidValue};
    case HandleKind::kGraphNode:
      return {"graph node", Status::kInvalidValue};
    case HandleKind::kGraphExec:
      return {"executable graph", Status::kInvalidValue};
    case HandleKind::kLibrary:
      return {"library", Status::kInvalidHandle};
    case HandleKind::kKernel:
      return {"kernel", Status::kInvalidHandle};
    case HandleKind::kModule:
      return {"module", Status::kInvalidHandle, Status::kInvalidHandle,
              Status::kContextIsDestroyed};
    case HandleKind::kFunction:
      return {"function", Status::kInvalidHandle, Status::kInvalidHandle,
              Status::kContextIsDestroyed};
    case HandleKind::kPhysicalMemory:
      return {"allocation handle", Status::kInvalidValue};
    case HandleKind::kArray:
      return {"array", Status::kInvalidHandle};
    case HandleKind::kMemoryPool:
      return {"memory pool", Status::kInvalidValue};
    case HandleKind::kTexture:
      return {"texture object", Status::kInvalidValue};
  }
  return {"object", Status::kInvalidHandle};
}

}  // namespace

void Handles::insert(HandleKind kind, const std::shared_ptr<Resource>& object,
                     const Context* owner) {
  object->handle_ = Handle{kFirstHandle + (issued_++ * kSerialStep) +
                           (static_cast<std::uintptr_t>(kind) * kKindStep)};
  live_[object->handle_] = {.object = object, .owner = owner};
}

std::shared_ptr<Resource> Handles::look_up(HandleKind kind, Handle handle) const {
  const auto found = live_.find(handle);
  return found != live_.end() && is_of_kind(handle, kind) ? found->second.object : nullptr;
}

void Handles::reject(HandleKind kind, Handle handle) const {
  notify(&Hooks::handle_rejected, handle);
  const BadHandleRule rule = rule_for(kind);
  const std::string subject = std::string("the ") + rule.noun;
  const std::uintptr_t serial = (static_cast<std::uintptr_t>(handle) - kFirstHandle) / kSerialStep;
  if (serial >= issued_ || !is_of_kind(handle, kind)) {
    throw ApiError{.code = rule.if_unknown, .reason = subject + " was never created"};
  }
  if (died_with_context_.contains(handle)) {
    throw ApiError{.code = rule.if_context_is_gone,
                   .reason = subject + " was destroyed with its context, as by cudaDeviceReset"};
  }
  throw ApiError{.code = rule.if_destroyed, .reason = subject + " has been destroyed"};
}

void Handles::destroy(Handle handle) {
  const auto entry = live_.extract(handle);
  if (!entry) return;
  notify(&Hooks::handle_destroyed, handle);
  entry.mapped().object->on_destroy(*this);
}

bool Handles::looks_like_handle(std::uint64_t address) {
  constexpr std::uint64_t kMostHandles = std::uint64_t{1} << 32U;
  return address - kFirstHandle < kMostHandles * kSerialStep;
}

void Handles::destroy_all(const Context& owner) {
  // They are listed first, because destroying one object can destroy others.
  std::vector<Handle> owned;
  for (const auto& [handle, entry] : live_) {
    if (entry.owner == &owner) owned.push_back(handle);
  }
  died_with_context_.insert(owned.begin(), owned.end());
  for (const Handle handle : owned) destroy(handle);
}

}  // namespace gpufault::emulator
