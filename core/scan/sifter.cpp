#include "core/scan/sifter.h"

namespace hashcut {
namespace {

template <typename Key>
struct LaneBuffer : RowBuffer<Key> {
  LaneBuffer() {}  // NOLINT(modernize-use-equals-default)

  uint16_t records[batch_capacity];
};

}  // namespace

void Sifter::take(unsigned worker, const KeyBatch& batch) {
  KeyBatch sifted = batch;
  PerLane<LaneBuffer> buffers;
  sifted.for_each_lane([&]<typename Key>(Lane<Key>& lane) {
    uint8_t passes[batch_capacity];
    if (lane.size == 0 || !sift(worker, lane, passes)) return;
    uint16_t indexes[batch_capacity];
    size_t size = 0;
    for (size_t i = 0; i < lane.size; ++i) {
      indexes[size] = static_cast<uint16_t>(i);
      size += passes[i];
    }
    LaneBuffer<Key>& room = buffers.lane<Key>();
    static_cast<Rows<Key>&>(lane) = room.pick(lane, {indexes, size});
    if (lane.records == nullptr) return;
    for (size_t i = 0; i < size; ++i) room.records[i] = lane.records[indexes[i]];
    lane.records = room.records;
  });
  next_.take(worker, sifted);
}

}  // namespace hashcut
