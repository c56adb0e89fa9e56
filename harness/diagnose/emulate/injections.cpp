#include "harness/diagnose/emulate/injections.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <sstream>

#include "harness/model/failure.h"
#include "harness/model/text.h"

namespace gpufault::emulate {
namespace {

constexpr int kIllegalAddress = 700;
constexpr std::array kKernelFaults{kIllegalAddress, 710, 715, 716, 717, 718, 719};
// A poll's "not ready" is an answer, and no failure.
constexpr int kNotReady = 600;

// Gives no value for a name that the toolkit's headers do not document.
std::optional<std::string_view> documentation_of(const std::string& call) {
  static const std::map<std::string_view, std::string_view> all{
#include "generated/documented_errors.h"
  };
  const auto found = all.find(call);
  return found != all.end() ? std::optional(found->second) : std::nullopt;
}

// They do not fail. They report what another call left in the last-error slot, or a constant.
bool only_reports(const std::string& call) {
  return call.ends_with("LastError") || call.ends_with("RuntimeGetVersion") ||
         call.ends_with("DriverGetVersion") || call.starts_with("cuGetError");
}

// The call's own errors come first, and then those of the notes that many calls share.
std::vector<int> errors_of(const std::string& target, const model::Catalogue& catalogue) {
  if (target == wire::kFaultTarget) return {kKernelFaults.begin(), kKernelFaults.end()};
  if (only_reports(target)) return {};
  std::vector<int> codes;
  const auto add = [&](std::optional<int> code) {
    if (code && *code != kNotReady && std::ranges::count(codes, *code) == 0) codes.push_back(*code);
  };
  std::istringstream words(std::string(
      documentation_of(target == wire::kLaunchTarget ? "cudaLaunchKernel" : target).value_or("")));
  for (std::string word; words >> word;) {
    if (word ==
        "notefnerr") {  // "may also return error codes from previous, asynchronous launches"
      for (const int fault : kKernelFaults) add(fault);
    } else if (word == "note_init_rt") {
      for (const char* name :
           {"cudaErrorInitializationError", "cudaErrorInsufficientDriver", "cudaErrorNoDevice"})
        add(catalogue.code_of(name));
    } else {
      // Some comments use this name, which no error has.
      add(catalogue.code_of(word == "cudaErrorOutOfMemory" ? "cudaErrorMemoryAllocation" : word));
    }
  }
  return codes;
}

}  // namespace

Api api_of(const std::string& call) {
  return call.starts_with("cu") && !call.starts_with("cuda") ? Api::kDriver : Api::kRuntime;
}

std::optional<int> usual_error_of(const std::string& target, const model::Catalogue& catalogue) {
  const std::vector<int> codes = errors_of(target, catalogue);
  // A wait fails because a kernel has. Any other call fails likeliest for want of something, or
  // for a bad argument.
  std::vector<std::string> likely{"cudaErrorLaunchOutOfResources", "cudaErrorMemoryAllocation",
                                  "cudaErrorInvalidValue",         "cudaErrorInvalidDevice",
                                  "CUDA_ERROR_INVALID_HANDLE",     "CUDA_ERROR_INVALID_CONTEXT"};
  if (target.ends_with("Synchronize") || target.ends_with("Query") || target == wire::kFaultTarget)
    likely.insert(likely.begin(), "cudaErrorIllegalAddress");
  if (target == "cudaGetDeviceCount") likely = {"cudaErrorNoDevice"};
  for (const std::string& name : likely) {
    const std::optional<int> code = catalogue.code_of(name);
    if (code && std::ranges::count(codes, *code) > 0) return code;
  }
  return codes.empty() ? std::nullopt : std::optional(codes.front());
}

wire::Injection parse_injection(const std::string& text, const model::Catalogue& catalogue) {
  const auto refusal = [&](const std::string& reason) {
    return model::UsageError(fmt::format("--inject '{}': {}", text, reason));
  };
  const std::size_t equals = std::min(text.find('='), text.size());
  const std::size_t colon = std::min(text.find(':'), equals);
  const std::string target = text.substr(0, colon);
  const auto number =
      colon < equals ? model::to_number<std::uint64_t>(text.substr(colon + 1, equals - colon - 1))
                     : std::nullopt;
  if (!number || *number == 0)
    throw refusal(
        "write each, or WHAT:N[=CODE] with N from 1, as in cudaMalloc:1, launch:2 or fault:1");
  const std::optional<int> usual = usual_error_of(target, catalogue);
  if (!usual) {
    throw refusal(only_reports(target)
                      ? target + " only reports; inject launch:N or another call's failure"
                      : "WHAT must be launch, fault or a function of CUDA that can fail");
  }
  if (equals == text.size()) return {.target = target, .number = *number, .code = *usual};

  const std::string wanted = text.substr(equals + 1);
  const int code = catalogue.code_of(wanted).value_or(model::to_number<int>(wanted).value_or(0));
  const std::vector<int> codes = errors_of(target, catalogue);
  if (std::ranges::count(codes, code) > 0)
    return {.target = target, .number = *number, .code = code};
  std::vector<std::string> names;
  names.reserve(codes.size());
  for (const int documented : codes)
    names.push_back(catalogue.error_with_code(documented, api_of(target)).name);
  throw refusal(fmt::format("the errors documented for {} are {}", target, fmt::join(names, ", ")));
}

}  // namespace gpufault::emulate
