#include "tools/cli/measure/child.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <hashcut/base/resources.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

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

class Child {
 public:
  Child(std::string_view command, const Words& rest, const File& output)
      : messages_(memfd_create("messages", MFD_CLOEXEC), "a run's messages") {
    if (!messages_.is_open()) throw file_error("make", messages_.name());
    Words words{"hashcut"};
    for (std::string_view word : pieces(command, ' ')) words.emplace_back(word);
    words.insert(words.end(), {"--stats-json", report_.writer.descriptor_path()});
    words.insert(words.end(), rest.begin(), rest.end());
    start(words, output);
    report_.writer = {};
  }

  ~Child() {
    if (id_ <= 0) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  Statistics finish() {
    std::string report = contents(report_.reader);
    int status = 0;
    if (waitpid(std::exchange(id_, 0), &status, 0) < 0) throw file_error("wait for", "a run");
    if (WIFSIGNALED(status)) throw Error(fmt::format("a run was ended by a signal: {}", strsignal(WTERMSIG(status))));
    std::vector<std::string> said = messages();
    if (WEXITSTATUS(status) != 0) {
      throw Error(said.empty() ? "cannot start a run; /proc must be mounted" : said.back(),
                  WEXITSTATUS(status) == 2 ? Error::Kind::usage : Error::Kind::failure);
    }
    Statistics statistics = statistics_from_json(report);
    statistics.notes = said;
    return statistics;
  }

 private:
  void start(Words& words, const File& output) {
    std::vector<char*> pointers;
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, the exit status would be lost
    pid_t parent = getpid();
    id_ = fork();
    if (id_ < 0) throw file_error("start", "a run");
    if (id_ > 0) return;
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent && dup2(output.descriptor(), STDOUT_FILENO) >= 0 &&
        dup2(messages_.descriptor(), STDERR_FILENO) >= 0 && fcntl(report_.writer.descriptor(), F_SETFD, 0) == 0) {
      execv("/proc/self/exe", pointers.data());
    }
    _exit(1);
  }

  std::vector<std::string> messages() const {
    lseek(messages_.descriptor(), 0, SEEK_SET);
    std::string text = contents(messages_);
    std::vector<std::string> lines;
    for (std::string_view line : pieces(text, '\n')) {
      if (!line.empty()) lines.emplace_back(line.substr(line.starts_with(message_start) ? message_start.size() : 0));
    }
    return lines;
  }

  File messages_;
  Pipe report_;
  pid_t id_ = 0;
};

}  // namespace

Statistics run_child(std::string_view command, const Words& rest, const File& output) {
  return Child(command, rest, output).finish();
}

Statistics run_child(std::string_view command, const Words& rest, const Consumer& consume_output) {
  Pipe output;
  fcntl(output.writer.descriptor(), F_SETPIPE_SZ, static_cast<int>(mebibyte));  // fewer stalls, if it is allowed
  Child child(command, rest, output.writer);
  output.writer = {};
  drain(output.reader, consume_output);
  return child.finish();
}

std::string path_for_child(const File& file) { return fmt::format("/proc/{}/fd/{}", getpid(), file.descriptor()); }

bool is_rereadable(const std::string& path) {
  struct stat status {};
  return path != "-" && (stat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

void drain(const File& file, const Consumer& consume) {
  std::string buffer(256 * kibibyte, '\0');
  while (size_t size = file.read_some(buffer.data(), buffer.size())) consume({buffer.data(), size});
}

}  // namespace hashcut::cli
