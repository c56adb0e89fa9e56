#include "harness/runner/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

#include "harness/runner/descriptor.h"
#include "harness/runner/exec_list.h"
#include "harness/runner/interrupt.h"

namespace gpufault {
namespace {

using Clock = std::chrono::steady_clock;
using End = ProcessResult::End;

constexpr std::chrono::seconds kPatienceAfterKill{10};
constexpr int kCannotStartStatus = 126;

// Holds back the signals that end a wait, except during the wait, so that none is missed. The
// runner then sleeps until something happens, and takes no CPU from the trial that it times.
class SignalGate {
 public:
  SignalGate() {
    struct sigaction wake{};
    wake.sa_handler = [](int) {};
    sigaction(SIGCHLD, &wake, &old_action_);
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGCHLD);
    for (const int signal : kInterruptSignals) sigaddset(&held, signal);
    sigprocmask(SIG_BLOCK, &held, &old_mask_);
  }
  SignalGate(const SignalGate&) = delete;
  SignalGate& operator=(const SignalGate&) = delete;
  ~SignalGate() {
    sigprocmask(SIG_SETMASK, &old_mask_, nullptr);
    sigaction(SIGCHLD, &old_action_, nullptr);
  }

  void wait(const Descriptor& readable, Clock::time_point deadline) const {
    const auto left = std::max(deadline - Clock::now(), Clock::duration::zero());
    const auto seconds = std::chrono::floor<std::chrono::seconds>(left);
    const timespec timeout{.tv_sec = seconds.count(),
                           .tv_nsec = std::chrono::nanoseconds(left - seconds).count()};
    sigset_t open = old_mask_;
    sigdelset(&open, SIGCHLD);
    // A ready descriptor wins over a pending signal, so a flood of output would hide an interrupt.
    const timespec no_time{};
    if (ppoll(nullptr, 0, &no_time, &open) < 0) return;
    pollfd watched{.fd = readable.get(), .events = POLLIN, .revents = 0};
    ppoll(&watched, 1, &timeout, &open);
  }

 private:
  struct sigaction old_action_{};
  sigset_t old_mask_{};
};

// The child's group holds the reading end of a pipe whose writing end only the runner has. When
// that closes, even by SIGKILL, the kernel itself kills the whole group.
void die_with_pipe(const Descriptor& lifeline) {
  fcntl(lifeline.get(), F_SETOWN, -getpid());
  fcntl(lifeline.get(), F_SETSIG, SIGKILL);
  fcntl(lifeline.get(), F_SETFL, O_ASYNC);
  fcntl(lifeline.get(), F_SETFD, 0);
}

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot make a pipe");
  return {.reader = Descriptor(ends[0]), .writer = Descriptor(ends[1])};
}

pid_t start(const ProcessSpec& spec, const Descriptor& output, const Descriptor& lifeline) {
  const std::string& program = spec.arguments.front();
  const ExecList arguments(spec.arguments);
  const ExecList variables(spec.variables);
  const pid_t runner = getpid();
  const pid_t child = fork();
  if (child < 0) throw_errno("cannot start " + program);
  if (child > 0) {
    setpgid(child, child);  // on both sides, so that the group exists whichever runs first
    return child;
  }
  setpgid(0, 0);
  die_with_pipe(lifeline);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != runner) _exit(kCannotStartStatus);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGPIPE, SIG_DFL);
  dup2(output.get(), STDOUT_FILENO);
  dup2(output.get(), STDERR_FILENO);
  if (const int empty = open("/dev/null", O_RDONLY | O_CLOEXEC); empty >= 0)
    dup2(empty, STDIN_FILENO);
  if (spec.shared_descriptor >= 0) fcntl(spec.shared_descriptor, F_SETFD, 0);
  execve(program.c_str(), arguments.get(), variables.get());
  dprintf(STDERR_FILENO, "cannot start %s: %s\n", program.c_str(), std::strerror(errno));
  _exit(kCannotStartStatus);
}

// Reads once, and closes the pipe at its end. False if there was nothing to read.
bool read_output(Descriptor& pipe, std::size_t limit, ProcessResult& result) {
  std::array<char, 65536> buffer{};
  const ssize_t got = pipe.is_open() ? read(pipe.get(), buffer.data(), buffer.size()) : -1;
  if (got == 0) pipe = Descriptor();
  if (got <= 0) return false;
  const std::size_t kept = std::min<std::size_t>(got, limit - result.output.size());
  result.output.append(buffer.data(), kept);
  result.dropped_bytes += got - static_cast<ssize_t>(kept);
  return true;
}

// Leaves the child unreaped, so that its number still names its group.
bool has_ended(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

// Kills the child's group and reaps it. False if any of it will not die.
bool end_group(pid_t child, const SignalGate& gate, int& child_status) {
  kill(-child, SIGKILL);
  kill(child, SIGKILL);  // in case it has left its group
  const auto deadline = Clock::now() + kPatienceAfterKill;
  bool child_reaped = false;
  while (Clock::now() < deadline) {
    child_reaped = child_reaped || waitpid(child, &child_status, WNOHANG) != 0;
    const pid_t reaped = child_reaped ? waitpid(-child, nullptr, WNOHANG) : 0;
    if (reaped < 0) return true;
    if (reaped == 0) gate.wait(Descriptor(), deadline);
  }
  return false;
}

}  // namespace

Variables inherited_variables() {
  Variables variables;
  for (char** next = environ; *next != nullptr; ++next) {
    const std::string_view entry = *next;
    const std::size_t equals = entry.find('=');
    if (equals != std::string_view::npos)
      variables.emplace(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return variables;
}

std::string ProcessResult::describe_end() const {
  switch (end) {
    case End::kExited:
      return "exited with status " + std::to_string(status);
    case End::kSignalled:
      return "was killed by signal " + std::to_string(status) + " (" + strsignal(status) + ")";
    case End::kTimedOut:
      return "ran out of time, and was killed";
    case End::kInterrupted:
      return "was interrupted";
    case End::kUnkillable:
      break;
  }
  return "is still alive 10 s after SIGKILL";
}

std::string ProcessResult::describe_failure() const {
  return describe_end() + (output.empty() ? "" : ": " + output.substr(0, output.find('\n')));
}

std::optional<std::string> ProcessResult::printed_json() const {
  const std::size_t first = output.find("{\n");
  const std::size_t last = output.rfind("\n}");
  if (!succeeded() || last == std::string::npos || first > last) return std::nullopt;
  return output.substr(first, last + 2 - first) + "\n";
}

ProcessResult run_process(const ProcessSpec& spec) {
  Pipe output = make_pipe();
  const Pipe lifeline = make_pipe();
  Descriptor& pipe = output.reader;
  fcntl(pipe.get(), F_SETFL, O_NONBLOCK);
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // orphans come to us, so that we can see them end
  const SignalGate gate;
  const pid_t child = start(spec, std::exchange(output.writer, Descriptor()), lifeline.reader);

  ProcessResult result;
  const auto deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(spec.timeout);
  while (!has_ended(child)) {
    if (interrupt_signal() != 0 || Clock::now() >= deadline) {
      result.end = interrupt_signal() != 0 ? End::kInterrupted : End::kTimedOut;
      break;
    }
    gate.wait(pipe, deadline);
    read_output(pipe, spec.output_limit, result);
  }
  int status = 0;
  if (!end_group(child, gate, status)) result.end = End::kUnkillable;
  // Bounded, since a process that has left the group could write for ever.
  constexpr int kMostFinalReads = 64;
  for (int reads = 0; reads < kMostFinalReads && read_output(pipe, spec.output_limit, result);) {
    ++reads;
  }
  if (result.end == End::kExited) {
    if (WIFSIGNALED(status)) result.end = End::kSignalled;
    result.status = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
  }
  return result;
}

}  // namespace gpufault
