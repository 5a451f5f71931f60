#pragma once

#include <stdexcept>
#include <string>

namespace hashcut {

// The one exception that hashcut throws. Its message is written for the user: it names the cause, says what to do,
// and holds no control characters.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    failure,      // bad input, or the machine said no
    usage,        // the options alone show the mistake
    cancelled,    // Resources::cancel was set
    closed_pipe,  // nobody reads the output any more
  };

  explicit Error(const std::string& message, Kind kind = Kind::failure) : std::runtime_error(message), kind_(kind) {}

  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

inline Error usage_error(const std::string& message) { return Error(message, Error::Kind::usage); }

}  // namespace hashcut
