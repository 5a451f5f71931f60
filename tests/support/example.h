// The fixture for tests that read as shell examples.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "tests/support/program.h"
#include "tests/support/scratch.h"

namespace hashcut::test {

// Each test has a folder of its own, in which `script` runs with `input` on its standard input.
class Example : public testing::Test {
 protected:
  // What the script prints; or, if it fails, its status and its message.
  std::string out(const std::string& script, std::string_view input = {}) {
    const Outcome outcome = run_shell(folder, script, input);
    err = outcome.err;
    return outcome.status == 0 ? outcome.out : "status " + std::to_string(outcome.status) + ": " + err;
  }

  // The message of a script that exits with `status` and prints no results; otherwise nothing.
  std::string refusal(int status, const std::string& script, std::string_view input = {}) {
    const Outcome outcome = run_shell(folder, script, input);
    const bool refused = outcome.status == status && outcome.err.starts_with("hashcut: ") && outcome.out.empty();
    if (refused) return outcome.err;
    ADD_FAILURE() << script << " gave status " << outcome.status << ": " << outcome.err << outcome.out.substr(0, 200);
    return {};
  }

  Scratch folder;
  std::string err;  // of the last out()
};

}  // namespace hashcut::test
