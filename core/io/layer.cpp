#include "core/io/layer.h"

#include <fmt/format.h>

#include <utility>

#include "core/base/text.h"

namespace hashcut {

void Layer::hold(uint64_t bytes) {
  const uint64_t all = allowance_.used - held_ + bytes;
  if (all > Allowance::base + allowance_.extra) {
    throw NeedsMemory(fmt::format("{}: its {} decoder needs {}", printable(file_), format_, format_size(bytes)),
                      all - Allowance::base);
  }
  allowance_.used = all;
  held_ = bytes;
}

Error Layer::truncated() const {
  return Error(fmt::format("{}: the {} data is truncated; wait until it is fully written, or copy it again",
                           printable(file_), format_));
}

Error Layer::corrupt(std::string_view cause) const {
  return Error(fmt::format("{}: the {} data is corrupt ({}); use an undamaged copy", printable(file_), format_,
                           printable(cause)));
}

}  // namespace hashcut
