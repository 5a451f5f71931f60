#pragma once

#include "core/scan/scanner.h"
#include "core/spill/runtime.h"

namespace hashcut {

// Reads as little as it can to find the layout of the first text that has records or a header; all of a pipe, though.
std::optional<Layout> first_layout(const Runtime& runtime, Scanner& scanner);

}  // namespace hashcut
