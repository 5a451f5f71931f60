// Options that contradict each other.
#pragma once

#include <hashcut/base/error.h>

#include "core/parse/record_format.h"

namespace hashcut {

inline void refuse_if(bool wrong, const std::string& message) {
  if (wrong) throw usage_error(message);
}

// Throws a usage error.
void check_options(const RecordFormat& format);

}  // namespace hashcut
