#pragma once

#include <cstdlib>

#include "tests/support/program.h"

namespace hashcut::test {

// The memory of a sanitizer or an emulator counts as resident too.
inline bool peak_is_the_programs_own() { return !sanitized && std::getenv("QEMU_CPU") == nullptr; }

}  // namespace hashcut::test
