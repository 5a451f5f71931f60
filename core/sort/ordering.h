// The order stage: takes rows with distinct keys, and gives them in order when it is finished.
#pragma once

#include <memory>

#include "core/base/row_sink.h"
#include "core/sort/byte_items.h"

namespace hashcut {

struct Ordering {
  ByteItems rows;               // the order, and what the rows hold
  uint64_t limit = UINT64_MAX;  // for each group, if the keys have leading parts
  bool has_ranges = false;      // some keys may be ranges of addresses
};

// Integers and addresses may come out in another lane than they went in.
std::unique_ptr<RowSink> order_rows(const Runtime& runtime, const Ordering& ordering, RowSink& next);

}  // namespace hashcut
