#include "harness/runner/recorded_files.h"

#include <iconv.h>

#include <bit>
#include <memory>
#include <system_error>

#include "harness/model/failure.h"
#include "harness/runner/files.h"

namespace gpufault {
namespace {

// As PowerShell saves what is redirected to a file.
std::string from_utf16(std::string text) {
  iconv_t opened = iconv_open("UTF-8", "UTF-16");
  if (std::bit_cast<std::intptr_t>(opened) == -1)
    throw UsageError("it is UTF-16; save it as UTF-8");
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string converted(2 * text.size(), '\0');
  char* from = text.data();
  char* to = converted.data();
  std::size_t from_left = text.size();
  std::size_t to_left = converted.size();
  iconv(converter.get(), &from, &from_left, &to,
        &to_left);  // what it cannot convert is cut, and then refused
  converted.resize(converted.size() - to_left);
  return converted;
}

}  // namespace

Recorded read_recorded_file(const std::filesystem::path& path) {
  try {
    std::string text = read_file(path);
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
      text = from_utf16(std::move(text));
    return parse_recorded(text);
  } catch (const std::system_error& error) {
    throw UsageError(error.what());
  } catch (const std::bad_alloc&) {
    throw UsageError("cannot read '" + path.string() + "': it does not fit in memory");
  } catch (const UsageError& error) {
    throw UsageError("cannot read '" + path.string() + "': " + error.what());
  }
}

RunResult read_result_file(const std::filesystem::path& path) {
  Recorded recorded = read_recorded_file(path);
  if (auto* run = std::get_if<RunResult>(&recorded)) return std::move(*run);
  throw UsageError("'" + path.string() + "' is an error table, not the result of a run");
}

}  // namespace gpufault
