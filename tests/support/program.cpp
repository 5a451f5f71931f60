#include "tests/support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <utility>

namespace hashcut::test {
namespace {

// HASHCUT_TEST_BIN names a folder with another hashcut to test, such as a package's.
std::string program_folder() {
  const char* other = std::getenv("HASHCUT_TEST_BIN");
  return other ? other : HASHCUT_BINARY_DIR;
}

}  // namespace

Process::Process(const Scratch& folder, std::vector<std::string> command) {
  std::signal(SIGPIPE, SIG_IGN);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw std::runtime_error("cannot make a pipe");

  const char* path = std::getenv("PATH");
  command.insert(command.begin(),
                 {"env", "--chdir=" + folder.path(), "PATH=" + program_folder() + ":" + (path ? path : "/usr/bin")});
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, streams_.path("out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, streams_.path("err").c_str(), O_WRONLY | O_CREAT, 0600);
  // The child must not inherit the signals that this process, or whoever started it, ignores.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  const int failure = posix_spawnp(&id_, words[0], &actions, &attributes, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  close(ends[0]);
  input_ = ends[1];
  if (failure != 0) throw std::runtime_error("cannot start " + command[3]);
}

Process::~Process() {
  if (id_ < 0) return;
  kill(id_, SIGKILL);
  close(input_);
  waitpid(id_, nullptr, 0);
}

bool Process::feed(std::string_view input) const {
  while (!input.empty()) {
    const ssize_t written = write(input_, input.data(), input.size());
    if (written < 0) return false;
    input.remove_prefix(written);
  }
  return true;
}

Outcome Process::finish() {
  close(input_);
  int status = 0;
  if (waitpid(std::exchange(id_, -1), &status, 0) < 0) throw std::runtime_error("cannot wait for the child");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), streams_.read("out"), streams_.read("err")};
}

namespace {

Outcome run(const Scratch& folder, std::vector<std::string> command, std::string_view input) {
  Process process(folder, std::move(command));
  process.feed(input);
  return process.finish();
}

}  // namespace

// A child starts with the ru_maxrss of its parent, which is large here. GNU time is a small parent in between.
Outcome run_hashcut(const Scratch& folder, const std::vector<std::string>& arguments, std::string_view input) {
  const Scratch report;
  std::vector<std::string> command = {"time",     "--quiet",           "--format=%M",
                                      "--output", report.path("peak"), program_folder() + "/hashcut"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  Outcome outcome = run(folder, std::move(command), input);
  outcome.peak_bytes = std::stoull(report.read("peak")) * 1024;
  return outcome;
}

Outcome run_shell(const Scratch& folder, const std::string& script, std::string_view input) {
  return run(folder, {"bash", "-o", "pipefail", "-c", script}, input);
}

std::string piped_through(const std::string& script, std::string_view input) {
  Outcome outcome = run_shell(Scratch(), script, input);
  if (outcome.status != 0) throw std::runtime_error(script + " failed: " + outcome.err);
  return std::move(outcome.out);
}

}  // namespace hashcut::test
