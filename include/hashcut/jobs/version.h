#pragma once

#include <string_view>

namespace hashcut {

std::string_view version();

// The instruction set that the vector kernels use on this CPU, such as "AVX2".
std::string_view vector_target();

}  // namespace hashcut
