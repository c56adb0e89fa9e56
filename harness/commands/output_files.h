// The one rule for every flag that names an output: it replaces only an empty file or one of the
// kind that it writes, and never an input or another output of the same command.
#pragma once

#include <array>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/os/output_file.h"

namespace gpufault::commands {

// How a file that gpufault wrote is told from a user's own.
struct OutputKind {
  const char* name;                         // as in "it is not a result of gpufault"
  std::string_view start;                   // the file's first bytes
  std::array<std::string_view, 3> marks{};  // each is somewhere in its first megabyte
  bool is_report = false;                   // it gives a verdict, and can be made again
};

inline constexpr OutputKind kResultFile{
    "a result", "{", {R"("environment")", R"("complete")", R"("trials")"}};
inline constexpr OutputKind kJunitFile{
    "a JUnit report", "<?xml", {R"(<testsuites name="gpufault">)"}, true};
inline constexpr OutputKind kHtmlFile{
    "an HTML report", "<!DOCTYPE html>", {"<title>gpufault: "}, true};

// A name for a result, in the current folder, that no other has.
std::string new_file_name(const std::string& prefix);

class OutputFiles {
 public:
  explicit OutputFiles(std::vector<std::filesystem::path> inputs = {})
      : taken_(std::move(inputs)) {}

  // Throws UsageError if writing the file would fail later, or break the rule. Changes nothing.
  os::OutputFile add(const std::string& path, const OutputKind& kind);
  std::optional<os::OutputFile> add_if_named(const std::optional<std::string>& path,
                                             const OutputKind& kind);

  // Empties the reports of an earlier command, which would otherwise stand for this one if it
  // failed or was killed. Call it once every output has been added, before any input is read.
  void empty_earlier_reports() const;

  // Where text for people goes: standard error, if a document is sent to standard output.
  [[nodiscard]] std::FILE* screen() const { return screen_; }

 private:
  std::vector<std::filesystem::path> taken_;
  std::vector<os::OutputFile> earlier_reports_;
  std::FILE* screen_ = stdout;
};

}  // namespace gpufault::commands
