#pragma once

#include <hashcut/base/statistics.h>

namespace hashcut::cli {

// What --stats says.
void say_statistics(const Statistics& done);

}  // namespace hashcut::cli
