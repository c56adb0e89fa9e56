#include "harness/commands/output_files.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "harness/model/failure.h"

namespace gpufault::commands {
namespace {

// A file that cannot be read is of no kind, and so is kept.
bool is_of_kind(const std::filesystem::path& path, const OutputKind& kind) {
  std::string head(std::size_t{1} << 20U, '\0');
  head.resize(std::ifstream(path).read(head.data(), std::ssize(head)).gcount());
  return head.starts_with(kind.start) && std::ranges::all_of(kind.marks, [&](auto mark) {
           return head.find(mark) != std::string::npos;
         });
}

}  // namespace

// The process number keeps apart commands that start in the same second.
std::string new_file_name(const std::string& prefix) {
  return fmt::format("{}-{:%Y%m%d-%H%M%S}-{}.json", prefix, fmt::gmtime(std::time(nullptr)),
                     getpid());
}

os::OutputFile OutputFiles::add(const std::string& path, const OutputKind& kind) {
  os::OutputFile file(path);
  if (std::ranges::any_of(taken_, [&](const auto& other) { return file.would_replace(other); }))
    throw model::UsageError("two arguments name the same file, '" + path + "'");
  if (file.has_contents()) {
    if (!is_of_kind(file.target(), kind)) {
      throw model::UsageError(
          fmt::format("'{}' exists, and is not {} from gpufault; name another file, or delete it",
                      path, kind.name));
    }
    if (kind.is_report) earlier_reports_.push_back(file);
  }
  taken_.emplace_back(path);
  if (file.is_standard_output()) screen_ = stderr;
  return file;
}

std::optional<os::OutputFile> OutputFiles::add_if_named(const std::optional<std::string>& path,
                                                        const OutputKind& kind) {
  if (!path) return std::nullopt;
  return add(*path, kind);
}

void OutputFiles::empty_earlier_reports() const {
  for (const os::OutputFile& report : earlier_reports_) report.write("");
}

}  // namespace gpufault::commands
