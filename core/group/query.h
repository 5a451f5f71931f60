#pragma once

#include <cstddef>
#include <cstdint>

namespace hashcut {

// Which keys a Grouping keeps, as data. With one operand, a key's count is how often it occurs (or 0, if counts are
// not kept); with several, it is how many of the others in a row hold it. `once` is {1, 1, counts}, `subtract` is
// {0, 0}, and the intersection of three is {2, 2}.
struct Query {
  uint64_t least = 0;
  uint64_t most = UINT64_MAX;
  bool counts = false;
  unsigned position_width = 0;  // of the first operand; 0 if positions are not kept

  // Whether two bits a key can tell which keys to keep.
  bool suits_bitmaps() const {
    return position_width == 0 && (!counts || most <= 2 || (least <= 3 && most == UINT64_MAX));
  }
};

}  // namespace hashcut
