#include "harness/runner/survey_process.h"

#include <fmt/format.h>

#include <csignal>
#include <map>
#include <sstream>

#include "harness/model/survey.h"
#include "harness/os/files.h"
#include "harness/wire/emulator.h"

namespace gpufault::runner {
namespace {

// The answer of a question that ended its process. Nothing if the cause lay outside.
std::optional<std::string> answer_from_end(const os::ProcessResult& process, bool met_gap) {
  using enum os::ProcessResult::End;
  const std::map<int, const char*> crashes{
      {SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"},   {SIGABRT, "SIGABRT"}, {SIGFPE, "SIGFPE"},
      {SIGILL, "SIGILL"},   {SIGTRAP, "SIGTRAP"}, {SIGSYS, "SIGSYS"}};
  if (met_gap) return std::string(model::kAnswerNotEmulated);
  if (process.end == kExited) return fmt::format("{} exit={}", model::kAnswerCrash, process.status);
  if (process.end != kSignalled) return std::nullopt;
  if (process.status == SIGALRM) return std::string(model::kAnswerHang);  // its own time limit
  if (!crashes.contains(process.status)) return std::nullopt;
  return fmt::format("{} {}", model::kAnswerCrash, crashes.at(process.status));
}

}  // namespace

SurveyReply ask_in_new_process(std::span<const SurveyQuestion* const> questions,
                               const Placement& placement, const Installation& installation,
                               bool is_interruptible) {
  const os::Descriptor output = os::make_memory_file("");
  const os::Descriptor gap = os::make_memory_file("");
  os::ProcessSpec spec{
      .arguments = {installation.root / questions.front()->program, std::to_string(output.get())},
      .variables = child_variables(os::inherited_variables(), placement, installation),
      .timeout = std::chrono::minutes(20),  // the program gives each question far less
      .shared_descriptors = {output.get(), gap.get()},
      .is_interruptible = is_interruptible};
  spec.variables[wire::kGapFdVariable] = std::to_string(gap.get());
  for (const SurveyQuestion* question : questions)
    spec.arguments.push_back(std::to_string(question->number));
  const os::ProcessResult process = os::run_process(spec);

  SurveyReply reply;
  std::istringstream lines(read_from_start(output));
  std::string set_up_error;
  std::getline(lines, set_up_error);
  std::string line;  // is left with an answer after which the process could not tidy up
  for (; std::getline(lines, line) && !lines.eof(); line.clear()) {
    if (line.starts_with(wire::kSurveyContextDied)) {
      const SurveyQuestion& last = *questions[std::max<std::size_t>(reply.answers.size(), 1) - 1];
      reply.stop_reason =
          fmt::format("the context died with error {} {} '{}' of {}, which should cause no fault",
                      line.substr(wire::kSurveyContextDied.size()),
                      reply.answers.empty() ? "before" : "at", last.text, last.group);
      return reply;
    }
    if (reply.answers.size() < questions.size()) reply.answers.push_back(line);
  }

  reply.gap = read_from_start(gap);
  const auto end = answer_from_end(process, !reply.gap.empty());
  if (process.end == os::ProcessResult::End::kInterrupted) {
    reply.stop_reason = "interrupted";
  } else if (!end || (set_up_error.empty() && end->find("exit=") != std::string::npos)) {
    reply.stop_reason =
        fmt::format("{} {}", questions.front()->program, process.describe_failure());
  } else if (set_up_error != "0") {
    reply.set_up_problem = "its set-up gave " + (set_up_error.empty() ? *end : set_up_error);
  } else if (reply.answers.size() < questions.size() &&
             (!process.succeeded() || reply.answers.empty())) {
    reply.answers.push_back(line.empty() ? *end : line + " then " + *end);
    reply.has_crashed = end->starts_with(model::kAnswerCrash);
    reply.has_hung = *end == model::kAnswerHang;
  }
  return reply;
}

}  // namespace gpufault::runner
