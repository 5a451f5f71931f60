// The file that --plot names, if it is given.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "tools/cli/running/options.h"
#include "tools/cli/running/session.h"

namespace hashcut::cli {

class PlotFile {
 public:
  explicit PlotFile(const Arguments& arguments) {
    auto value = arguments.value(option::plot);
    if (!value) return;
    check_output_name(value->real_path(), Content::plot);
    file_.emplace(value->real_path());
  }

  // Calls `print`. With a plot still to draw, the command goes on when the report's reader has left.
  void report(const std::function<void()>& print) const { file_ ? write_aside(print) : print(); }

  // The command's last step.
  void commit(std::string_view svg) {
    if (!file_) return;
    file_->write(svg);
    commit_last(*file_);
  }

 private:
  std::optional<OutputFile> file_;
};

}  // namespace hashcut::cli
