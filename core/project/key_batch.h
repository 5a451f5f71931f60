// What a scan gives.
#pragma once

#include <span>
#include <string_view>

#include "core/base/row_sink.h"
#include "core/keys/list_entry.h"

namespace hashcut {

struct Layout;

template <typename Key>
struct Lane : Rows<Key> {
  const uint16_t* records = nullptr;  // the record that each key came from
};

// Successive records of one file, less those that a condition rules out. One that is in no lane has no key.
struct KeyBatch : PerLane<Lane> {
  KeyBatch() : PerLane() {}

  size_t size = 0;
  const Layout* layout = nullptr;
  const std::string_view* bodies = nullptr;
  const uint64_t* positions = nullptr;
  std::span<const uint16_t> keyless;
  std::span<const ListEntry> ranges;  // of the LIST of `filter --ip`, which are in no lane
  std::string_view header;            // to be printed in front of the records
  char terminator = '\n';

  void give_to(RowSink& sink, unsigned worker) const {
    for_each_lane([&](const auto& lane) {
      if (lane.size > 0) sink.take(worker, lane);
    });
  }

  // With its line ending.
  std::string_view record(size_t i) const {
    const std::string_view body = bodies[i];
    return {body.data(), body.size() + (*(body.data() + body.size()) == terminator ? 1 : 2)};
  }
};

// What batches are to have beside their keys.
struct Extras {
  bool positions = false;
  bool whole_records = false;  // with their endings and their headers, to be printed
};

}  // namespace hashcut
