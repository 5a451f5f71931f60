#include "tools/cli/running/signals.h"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <system_error>

namespace hashcut::cli {
namespace {

// Ignored by default, so borrowing it changes nothing for the user.
constexpr int stop_waiting = SIGURG;

bool is_ignored(int signal) {
  struct sigaction action{};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

// The job still runs. Once the directory has another name, it can neither add parts nor publish what is left.
void remove_in_use(const std::string& directory) {
  std::string doomed = directory + "~";
  if (std::rename(directory.c_str(), doomed.c_str()) != 0) doomed = directory;
  std::error_code error;
  for (int attempt = 0; attempt < 3 && (attempt == 0 || error); ++attempt) std::filesystem::remove_all(doomed, error);
}

}  // namespace

void prepare_process() {
  // Otherwise glibc keeps the freed buffers of a library's decoder, for each thread that has run one.
  mallopt(M_MMAP_THRESHOLD, 128 * 1024);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // The wrong mode, so that using it still fails.
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void ignore_signals() {
  for (int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU})
    std::signal(signal, SIG_IGN);
}

RemovalOnSignal::RemovalOnSignal() {
  sigemptyset(&signals_);
  sigaddset(&signals_, stop_waiting);
  for (int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    if (!is_ignored(signal)) sigaddset(&signals_, signal);
  }
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  try {
    waiter_ = std::thread([this] { await_signal(); });
  } catch (const std::system_error&) {
    pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
  }
}

RemovalOnSignal::~RemovalOnSignal() {
  settle();
  pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
}

void RemovalOnSignal::settle() {
  if (!waiter_.joinable()) return;
  pthread_kill(waiter_.native_handle(), stop_waiting);
  waiter_.join();
}

void RemovalOnSignal::set_directory(const std::string& path) {
  std::lock_guard lock(mutex_);
  directory_ = path;
}

void RemovalOnSignal::await_signal() {
  siginfo_t received{};
  while (sigwaitinfo(&signals_, &received) < 0 || received.si_signo == stop_waiting) {
    if (received.si_signo != stop_waiting || received.si_pid != getpid()) continue;
    // A signal for this thread overtakes those that wait for the process.
    const timespec at_once{};
    if (sigtimedwait(&signals_, &received, &at_once) < 0 || received.si_signo == stop_waiting) return;
    break;
  }
  std::lock_guard lock(mutex_);
  if (!directory_.empty()) remove_in_use(directory_);
  pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
  std::raise(received.si_signo);
}

}  // namespace hashcut::cli
