// A measured run is a fresh process, so that its peak memory is its own. It is timed from its start to its end.
#pragma once

#include <hashcut/base/statistics.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/file.h"

namespace hashcut::cli {

using Words = std::vector<std::string>;
using Consumer = std::function<void(std::string_view)>;

// Runs hashcut with the name of `command` and then `rest`, and returns what it reports about itself, notes included.
// If it fails, throws its message. It ends if this process does.
Statistics run_child(std::string_view command, const Words& rest, const File& output);
Statistics run_child(std::string_view command, const Words& rest, const Consumer& consume_output);

// The same for a shell command, of which only the time, the notes and the peak of its largest process are known.
// It gets `temp_dir` as $TMPDIR, unless that is empty.
Statistics run_shell_command(const std::string& command, const std::string& temp_dir, const Consumer& consume_output);

// A path by which a child can open `file`, even one with no name.
std::string path_for_child(const File& file);

// False for standard input, pipes and devices. A path that leads nowhere is left for the job to report.
bool is_rereadable(const std::string& path);

// Passes on the rest of `file`, piece by piece.
void drain(const File& file, const Consumer& consume);

}  // namespace hashcut::cli
