#pragma once

#include <csignal>
#include <mutex>
#include <string>
#include <thread>

namespace hashcut::cli {

// Turns the signals of a closed pipe and of a file size limit into errors that can be reported, and fills standard
// descriptors that are closed, so that no file of ours takes their place.
void prepare_process();

// From here on the program finishes whatever signal comes, since it is about to replace files, and a status that says
// "killed" would say that it had not.
void ignore_signals();

// While it lives, an interrupt, a hang-up or a termination request removes a directory before it ends the program.
// Every other file that hashcut writes has no name until it is whole. Make it before any thread starts.
// It does nothing if it cannot have a thread.
class RemovalOnSignal {
 public:
  RemovalOnSignal();
  ~RemovalOnSignal();

  void set_directory(const std::string& path);
  // Acts on a signal that has come, and on no later one. The same Ctrl-C may have cut the input short.
  void settle();

 private:
  void await_signal();

  sigset_t signals_{};
  std::mutex mutex_;
  std::string directory_;
  std::thread waiter_;
};

}  // namespace hashcut::cli
