#include "harness/runner/survey_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/os/interrupt.h"
#include "harness/runner/gpu_use.h"
#include "harness/runner/survey_process.h"
#include "harness/runner/xid_collector.h"

namespace gpufault::runner {
namespace {

class Surveyor {
 public:
  Surveyor(const SurveyPlan& plan, const SurveyParts& parts) : plan_(plan), parts_(parts) {}

  // Throws the reason to stop.
  void ask_all() {
    const Target& target = parts_.target;
    const bool uses_real_gpu = target.inventory.backend == Backend::kCuda &&
                               std::ranges::any_of(plan_, &SurveyQuestion::needs_gpu);
    std::vector<os::Descriptor> locks;
    if (uses_real_gpu) {
      locks = lock_gpus({ordinal_}, target, parts_.listener);
      if (const std::size_t faults = count_survey_faults(plan_); faults > 0) allow_faults(faults);
      xids_.emplace(target, std::vector{ordinal_});
      check_health();
    }
    const auto faultless = [](const SurveyQuestion& question) { return !question.follows_fault(); };
    total_ = plan_.size() + std::ranges::count_if(plan_, faultless);
    ask_those(faultless);
    ask_those([&](const SurveyQuestion& question) {
      // Asking these again would cost a process, and teach nothing.
      return faultless(question) && answers_.at(&question).was_asked() &&
             answers_.at(&question).answer != model::kAnswerNotEmulated;
    });
    ask_those([](const SurveyQuestion& question) { return question.follows_fault(); });
  }

  void copy_findings_to(model::Survey& survey) const {
    survey.processes = processes_;
    survey.refusals = refusals_;
    survey.xids = xid_lines_;
    for (const auto& entry : answers_) survey.answers.push_back(entry.second);
  }

 private:
  using Pending = std::span<const SurveyQuestion*>;

  // A group is given up at these counts, since each costs a process, and a hang many seconds.
  static constexpr int kMostCrashes = 25;
  static constexpr int kMostHangs = 2;
  struct Trouble {
    int crashes = 0;
    int hangs = 0;
  };

  void allow_faults(std::size_t count) const {
    parts_.listener.note(fmt::format(
        "this survey will cause up to {} GPU fault{}, one at a time. Each may log an Xid.", count,
        count == 1 ? "" : "s"));
    if (!parts_.options.ignores_other_users)
      check_gpu_is_free(parts_.target, {ordinal_}, parts_.listener);
  }

  void ask_those(const auto& is_wanted) {
    std::vector<const SurveyQuestion*> wanted;
    for (const SurveyQuestion& question : plan_) {
      if (is_wanted(question)) wanted.push_back(&question);
    }
    troubles_.clear();
    for (Pending pending(wanted); !pending.empty();) ask_some(pending);
  }

  void ask_some(Pending& pending) {
    if (os::interrupt_signal() != 0) throw std::runtime_error("interrupted");
    const SurveyQuestion& first = *pending.front();
    parts_.listener.trial_starts(done_, total_, first.group);
    const auto end = std::ranges::find_if(pending, [&](const SurveyQuestion* next) {
      return next->program != first.program || next->needs_gpu() != first.needs_gpu();
    });
    ++processes_;
    // Under MPS, killing a client with work in flight can hang the others.
    const SurveyReply reply =
        ask_in_new_process({pending.begin(), end}, placement_of(first), parts_.installation,
                           !parts_.target.environment.mps);
    // The questions after a fault need the process that had it, so an emulated group starts again.
    if (!reply.gap.empty() && first.follows_fault() && !reply.answers.empty()) {
      std::rotate(pending.begin(), pending.begin() + std::ssize(reply.answers) - 1,
                  pending.begin() + std::ssize(reply.answers));
      answer_next(pending, reply.answers.back());
      skip_calls_to(reply.gap, pending);
      return;
    }
    const SurveyQuestion* last = &first;
    for (const std::string& answer : reply.answers) last = &answer_next(pending, answer);
    if (first.needs_gpu()) collect_xids(*last);
    if (reply.stop_reason) throw std::runtime_error(*reply.stop_reason);
    if (!reply.gap.empty()) skip_calls_to(reply.gap, pending);
    if (const auto reason = reason_to_give_up(*last, reply)) {
      while (!pending.empty() && pending.front()->group == last->group)
        answer_next(pending, fmt::format("{}: {}", model::kAnswerNotAsked, *reason));
    }
    if (first.needs_gpu() && (first.follows_fault() || reply.set_up_problem || reply.has_hung))
      check_health();
  }

  // Each further question about an entry point that the emulator lacks would cost another process.
  void skip_calls_to(const std::string& symbol, Pending& pending) {
    ++refusals_;
    const std::string call = symbol.substr(0, symbol.find('_')) + "(";
    const auto others = std::ranges::stable_partition(
        pending, [&](const SurveyQuestion* next) { return next->text.starts_with(call); });
    while (pending.size() > others.size())
      answer_next(pending, std::string(model::kAnswerNotEmulated));
  }

  const SurveyQuestion& answer_next(Pending& pending, const std::string& answer) {
    const SurveyQuestion& question = *pending.front();
    pending = pending.subspan(1);
    ++done_;
    const model::SurveyAnswer fresh{question.group, question.text, answer};
    model::SurveyAnswer& known = answers_.emplace(&question, fresh).first->second;
    if (known.answer != answer) known.varies = answer;
    return question;
  }

  std::optional<std::string> reason_to_give_up(const SurveyQuestion& last,
                                               const SurveyReply& reply) {
    if (reply.set_up_problem) return reply.set_up_problem;
    if (last.follows_fault()) return "it would take another fault";
    Trouble& trouble = troubles_[last.group];
    if (reply.has_hung && ++trouble.hangs == kMostHangs) return "its group hung too often";
    if (reply.has_crashed && ++trouble.crashes == kMostCrashes)
      return "its group crashed too often";
    return std::nullopt;
  }

  [[nodiscard]] Placement placement_of(const SurveyQuestion& question) const {
    const Target& target = parts_.target;
    return target.placement_on(target.machines.front(),
                               question.needs_gpu() ? std::vector{ordinal_} : std::vector<int>{});
  }

  void check_health() {
    if (!xids_) return;  // no real GPU
    ++processes_;
    const model::Catalogue catalogue = parts_.installation.read_catalogue();
    const TrialRunner runner{.installation = parts_.installation,
                             .catalogue = catalogue,
                             .timeout_s = parts_.options.timeout_s,
                             .lets_trials_finish = parts_.target.environment.mps};
    if (const auto problem = runner.check_health(placement_of({.need = wire::SurveyNeed::kGpu})))
      throw std::runtime_error(*problem);
  }

  void collect_xids(const SurveyQuestion& last) {
    if (!xids_) return;
    model::TrialRecord process;
    process.devices = {ordinal_};
    process.context_lost = last.follows_fault();
    xids_->attach_to(process);
    for (const std::string& xid : process.xids)
      xid_lines_.push_back("by the end of " + last.group + ": " + xid);
  }

  const SurveyPlan& plan_;
  const SurveyParts& parts_;
  int ordinal_ = parts_.options.devices.empty() ? 0 : parts_.options.devices.front();
  std::map<const SurveyQuestion*, model::SurveyAnswer> answers_;  // in the plan's order
  std::map<std::string, Trouble> troubles_;                       // by group
  std::optional<XidCollector> xids_;
  std::vector<std::string> xid_lines_;
  int processes_ = 0;
  int refusals_ = 0;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
};

}  // namespace

void run_survey(const SurveyPlan& plan, const SurveyParts& parts, model::Survey& survey) {
  Surveyor surveyor(plan, parts);
  try {
    surveyor.ask_all();
    survey.complete = true;
  } catch (const std::exception& error) {
    survey.stopped_because = error.what();
  }
  surveyor.copy_findings_to(survey);
}

}  // namespace gpufault::runner
