#include "harness/runner/recorded_files.h"

#include <algorithm>
#include <cctype>
#include <system_error>

#include "harness/model/anonymize.h"
#include "harness/model/failure.h"
#include "harness/model/gate_lists.h"
#include "harness/os/files.h"
#include "harness/os/out_of_memory.h"
#include "harness/os/text_decoder.h"
#include "harness/runner/journal.h"

namespace gpufault::runner {
namespace {

// The message may be printed as it is, so it must hold nothing that acts on a terminal.
std::string name_for_message(const std::filesystem::path& path) {
  std::string name = path;
  std::ranges::replace_if(name, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, '?');
  return name;
}

template <typename Parse>
auto read_with(const Parse& parse, const std::filesystem::path& path) {
  const os::OutOfMemoryMessage too_large("cannot read '" + name_for_message(path) +
                                         "': it does not fit in memory");
  try {
    return parse(os::decode_text(os::read_file(path)));
  } catch (const std::system_error& error) {
    throw model::UsageError(error.what());
  } catch (const std::bad_alloc&) {
    throw model::UsageError(too_large.text());
  } catch (const model::UsageError& error) {
    throw model::UsageError("cannot read '" + path.string() + "': " + error.what());
  }
}

// Older results hold all of --wrap's command, which must not reach a page.
void hide_old_wrappers(model::RunResult& run) {
  if (run.environment.wrap) run.environment.wrap = model::hide_arguments(*run.environment.wrap);
  if (!run.comparison) return;
  for (model::EnvironmentChange& change : run.comparison->environment) {
    for (std::string* command : {&change.before, &change.after}) {
      if (change.what == "wrapper" && *command != "none")
        *command = model::hide_arguments(*command);
    }
  }
}

model::RunResult as_result(model::Recorded recorded, const std::filesystem::path& path) {
  if (auto* run = std::get_if<model::RunResult>(&recorded)) return std::move(*run);
  throw model::UsageError("'" + path.string() + "' is an error table, not the result of a run");
}

}  // namespace

// A journal whose trials are all in the result ends by saying so.
std::optional<std::filesystem::path> unsaved_journal_of(const std::filesystem::path& result) {
  std::error_code ignored;
  std::filesystem::path journal =
      journal_beside(std::filesystem::weakly_canonical(result, ignored));
  const std::string text = os::read_file_if_present(journal);
  if (text.find('\n') == std::string::npos || text.ends_with("\"saved\":true}\n"))
    return std::nullopt;
  return journal;
}

std::string read_text_file(const std::filesystem::path& path) {
  return read_with([](std::string text) { return text; }, path);
}

model::Recorded read_recorded_file(const std::filesystem::path& path) {
  model::Recorded recorded = read_with(model::parse_recorded, path);
  if (auto* run = std::get_if<model::RunResult>(&recorded)) hide_old_wrappers(*run);
  return recorded;
}

model::RunResult read_result_file(const std::filesystem::path& path) {
  return as_result(read_recorded_file(path), path);
}

model::Recorded read_latest_recorded(const std::filesystem::path& path) {
  return read_recorded_file(unsaved_journal_of(path).value_or(path));
}

model::RunResult read_latest_result(const std::filesystem::path& path) {
  return as_result(read_latest_recorded(path), path);
}

std::vector<model::KnownFailure> read_known_failures(const std::filesystem::path& path,
                                                     const model::Catalogue& catalogue) {
  return read_with(
      [&](std::string_view text) { return model::parse_known_failures(text, catalogue); }, path);
}

std::vector<std::string> read_nodes(const std::filesystem::path& path) {
  return read_with(model::parse_nodes, path);
}

}  // namespace gpufault::runner
