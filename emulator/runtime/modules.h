// The device code that a program has registered. Everything here needs the monitor.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "emulator/ptx/syntax.h"

namespace gpufault::emulator {

class Module {
 public:
  explicit Module(std::string_view fat_binary) : fat_binary_(fat_binary) {}

  // Parses on first use. Throws Refusal where a GPU would find nothing that it can run.
  const ptx::Module& syntax();

 private:
  std::string_view fat_binary_;
  std::optional<ptx::Module> syntax_;
};

// A kernel or variable of a module, which the host knows by an address of its own.
struct DeviceName {
  Module* module = nullptr;
  std::string name;
};

struct Registry {
  std::map<const void*, DeviceName> kernels;
  std::map<const void*, DeviceName> variables;
};
Registry& registry();

}  // namespace gpufault::emulator
