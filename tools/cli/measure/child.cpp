#include "tools/cli/measure/child.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <hashcut/base/resources.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <utility>

#include "core/base/text.h"
#include "tools/cli/running/json.h"
#include "tools/cli/syntax/command.h"

namespace hashcut::cli {
namespace {

constexpr std::string_view message_start = "hashcut: ";

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw file_error("make", "a pipe");
    reader = File(ends[0], "a pipe");
    writer = File(ends[1], "a pipe");
  }
  File reader;
  File writer;
};

std::string contents(const File& file) {
  std::string text;
  drain(file, [&](std::string_view piece) { text += piece; });
  return text;
}

struct Program {
  std::string path;
  Words words;
  const File* inherited = nullptr;
};

// A process that ends if this one does.
class Child {
 public:
  struct End {
    int status;  // as a shell gives it
    double seconds;
    uint64_t peak_memory_bytes;
    std::vector<std::string> messages;
  };

  Child(Program program, const File& output) : messages_(memfd_create("messages", MFD_CLOEXEC), "a run's messages") {
    if (!messages_.is_open()) throw file_error("make", messages_.name());
    std::vector<char*> pointers;
    for (std::string& word : program.words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, the exit status would be lost
    pid_t parent = getpid();
    id_ = fork();
    if (id_ < 0) throw file_error("start", "a run");
    if (id_ > 0) return;
    std::signal(SIGPIPE, SIG_DFL);  // as `sort | head` expects
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent && dup2(output.descriptor(), STDOUT_FILENO) >= 0 &&
        dup2(messages_.descriptor(), STDERR_FILENO) >= 0 &&
        (program.inherited == nullptr || fcntl(program.inherited->descriptor(), F_SETFD, 0) == 0)) {
      execv(program.path.c_str(), pointers.data());
    }
    _exit(1);
  }

  ~Child() {
    if (id_ <= 0) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  End wait() {
    int status = 0;
    rusage usage{};
    if (wait4(std::exchange(id_, 0), &status, 0, &usage) < 0) throw file_error("wait for", "a run");
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    if (WIFSIGNALED(status)) throw Error(fmt::format("a run was ended by a signal: {}", strsignal(WTERMSIG(status))));
    return {WEXITSTATUS(status), elapsed.count(), static_cast<uint64_t>(usage.ru_maxrss) * kibibyte, messages()};
  }

 private:
  std::vector<std::string> messages() const {
    lseek(messages_.descriptor(), 0, SEEK_SET);
    std::string text = contents(messages_);
    std::vector<std::string> lines;
    for (std::string_view line : pieces(text, '\n')) {
      if (!line.empty())
        lines.push_back(printable(line.substr(line.starts_with(message_start) ? message_start.size() : 0)));
    }
    return lines;
  }

  File messages_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  pid_t id_ = 0;
};

// A pipe for a child's output.
struct Outlet : Pipe {
  Outlet() { fcntl(writer.descriptor(), F_SETPIPE_SZ, static_cast<int>(mebibyte)); }  // fewer stalls, if it is allowed
  void pass_on(const Consumer& consume) {
    writer = {};
    drain(reader, consume);
  }
};

Statistics run_hashcut(std::string_view command, const Words& rest, const File& output,
                       const std::function<void()>& meanwhile) {
  Pipe report;
  Words words{"hashcut"};
  for (std::string_view word : pieces(command, ' ')) words.emplace_back(word);
  words.insert(words.end(), {"--stats-json", report.writer.descriptor_path()});
  words.insert(words.end(), rest.begin(), rest.end());
  Child child({"/proc/self/exe", words, &report.writer}, output);
  report.writer = {};
  meanwhile();
  const std::string json = contents(report.reader);
  const Child::End end = child.wait();
  if (end.status != 0) {
    throw Error(end.messages.empty() ? "cannot start a run; /proc must be mounted" : end.messages.back(),
                end.status == 2 ? Error::Kind::usage : Error::Kind::failure);
  }
  Statistics statistics = statistics_from_json(json);
  statistics.seconds = end.seconds;
  statistics.notes = end.messages;
  return statistics;
}

}  // namespace

Statistics run_child(std::string_view command, const Words& rest, const File& output) {
  return run_hashcut(command, rest, output, [] {});
}

Statistics run_child(std::string_view command, const Words& rest, const Consumer& consume_output) {
  Outlet output;
  return run_hashcut(command, rest, output.writer, [&] { output.pass_on(consume_output); });
}

Statistics run_shell_command(const std::string& command, const std::string& temp_dir, const Consumer& consume_output) {
  // Bash has <(...), without which `comm` is of little use.
  const std::string shell = access("/bin/bash", X_OK) == 0 ? "/bin/bash" : "/bin/sh";
  const std::string preamble =
      temp_dir.empty() ? "exec </dev/null; " : "exec </dev/null; export TMPDIR=\"$1\"; shift; ";
  Words words{shell, "-c", preamble + command, shell};
  if (!temp_dir.empty()) words.push_back(temp_dir);
  Outlet output;
  Child child({shell, words}, output.writer);
  output.pass_on(consume_output);
  const Child::End end = child.wait();
  if (end.status != 0) {
    throw Error(fmt::format("{} exited with status {}{}", excerpt(command), end.status,
                            end.messages.empty() ? "" : ": " + end.messages.back()));
  }
  return {.seconds = end.seconds, .peak_memory_bytes = end.peak_memory_bytes, .notes = end.messages};
}

std::string path_for_child(const File& file) { return fmt::format("/proc/{}/fd/{}", getpid(), file.descriptor()); }

bool is_rereadable(const std::string& path) {
  struct stat status{};
  return path != "-" && (stat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

void drain(const File& file, const Consumer& consume) {
  std::string buffer(256 * kibibyte, '\0');
  while (size_t size = file.read_some(buffer.data(), buffer.size())) consume({buffer.data(), size});
}

}  // namespace hashcut::cli
