#include "harness/diagnose/explain/read/error_index.h"

#include <algorithm>

#include "harness/diagnose/explain/read/ascii.h"
#include "harness/model/json.h"
#include "harness/os/files.h"

namespace gpufault::explain {
namespace {

constexpr model::Version kRenumbering{.major = 10, .minor = 1};

bool is_driver_name(std::string_view name) { return name.starts_with("CUDA_"); }

bool is_of_driver(const model::ErrorTable& table) {
  return !table.errors.empty() && is_driver_name(table.errors.front().error.name);
}

std::string key_of(std::string_view name) {
  std::string key = lower(name);
  std::erase_if(key, [](char letter) { return letter == '_' || letter == ' '; });
  for (const std::string_view prefix : {"cuda", "error"}) {
    if (key.starts_with(prefix)) key.erase(0, prefix.size());
  }
  return key;
}

}  // namespace

ErrorIndex::ErrorIndex(std::vector<model::ErrorTable> tables) {
  // The newest runtime comes first, and so names each error.
  std::ranges::sort(tables, std::greater{}, [](const model::ErrorTable& table) {
    return std::pair(!is_of_driver(table), table.runtime.value_or(model::Version{}));
  });
  for (const model::ErrorTable& table : tables) {
    const bool has_old_numbers = !is_of_driver(table) && table.runtime < kRenumbering;
    for (const model::ErrorEntry& entry : table.errors) add(entry, has_old_numbers);
  }
}

// Since 10.1 a number is the same error in every runtime and driver, whatever its name.
void ErrorIndex::add(const model::ErrorEntry& entry, bool has_old_numbers) {
  const auto& [name, code] = entry.error;
  const KnownError* same = has_old_numbers ? named(name) : with_code(code);
  const std::size_t place = same != nullptr ? same - errors_.data() : errors_.size();
  if (same == nullptr) errors_.push_back({.error = entry.error, .message = entry.message});
  KnownError& known = errors_[place];
  known.messages.insert(entry.message);
  if (is_driver_name(name)) known.driver_name = name;
  if (code != known.error.code) known.old_code = code;
  by_name_.emplace(key_of(name), place);
}

ErrorIndex ErrorIndex::of_folder(const std::filesystem::path& folder) {
  std::vector<model::ErrorTable> tables;
  try {
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      if (file.path().extension() == ".json")
        tables.push_back(model::from_json<model::ErrorTable>(os::read_file(file.path())));
    }
    if (tables.empty()) throw std::runtime_error("there are none");
  } catch (const std::exception& error) {
    throw std::runtime_error("cannot read the error tables in '" + folder.string() +
                             "': " + error.what() + ". Keep bin/ beside share/.");
  }
  return ErrorIndex(std::move(tables));
}

const KnownError* ErrorIndex::named(std::string_view name) const {
  const auto found = by_name_.find(key_of(name));
  return found != by_name_.end() ? &errors_[found->second] : nullptr;
}

const KnownError* ErrorIndex::with_code(int code) const {
  const auto found = std::ranges::find(errors_, code, [](auto& known) { return known.error.code; });
  return found != errors_.end() ? &*found : nullptr;
}

const KnownError* ErrorIndex::with_old_code(int code) const {
  const auto found = std::ranges::find(errors_, code, &KnownError::old_code);
  return found != errors_.end() ? &*found : nullptr;
}

}  // namespace gpufault::explain
