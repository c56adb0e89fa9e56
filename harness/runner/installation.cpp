#include "harness/runner/installation.h"

#include "harness/model/json.h"
#include "harness/runner/files.h"
#include "harness/wire/layout.h"

namespace gpufault {

Installation Installation::of_this_program() {
  return {.root = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path()};
}

Catalogue Installation::read_catalogue() const {
  const std::filesystem::path path = root / layout::kCatalogue;
  try {
    return from_json<Catalogue>(read_file(path));
  } catch (const std::exception& error) {
    throw std::runtime_error("the installation in '" + root.string() +
                             "' has no usable catalogue: " + error.what() +
                             ". Keep bin/ beside lib/, libexec/ and share/.");
  }
}

std::filesystem::path Installation::case_program(const std::string& name) const {
  return root / layout::kCases / name;
}

bool Installation::has_stub_driver() const {
  return std::filesystem::exists(root / layout::kStubDriverFolder / "libcuda.so.1");
}

}  // namespace gpufault
