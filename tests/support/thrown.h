#pragma once

#include <hashcut/base/error.h>

#include <functional>
#include <string>

namespace hashcut::test {

// The message of the Error of that kind that `task` throws; otherwise a remark that matches no real message.
inline std::string thrown_by(const std::function<void()>& task, Error::Kind kind = Error::Kind::failure) {
  try {
    task();
  } catch (const Error& error) {
    return error.kind() == kind ? error.what() : "(another kind)";
  }
  return "(nothing)";
}

}  // namespace hashcut::test
