#include "jobs/keys_for_filter.h"

#include <algorithm>
#include <mutex>

namespace hashcut {
namespace {

class HashReader : public ScanConsumer {
 public:
  using Visit = std::function<void(std::span<const uint64_t>)>;

  HashReader(KeyType type, const Visit& visit) : type_(type), visit_(visit) {}

  void take(unsigned /*worker*/, const KeyBatch& batch) override {
    batch.for_each_lane([&](const auto& lane) {
      if (lane.size == 0) return;
      uint64_t room[batch_capacity];
      const std::span hashes = filter_hashes_of(lane, type_, room);
      const std::lock_guard lock(mutex_);
      visit_(hashes);
    });
  }

 private:
  const KeyType type_;
  const Visit& visit_;
  std::mutex mutex_;
};

}  // namespace

KeysForFilter::KeysForFilter(const BloomOptions& options, const KeyOptions& keys) : engine(options.resources) {
  refuse_weight(options.records);
  engine.add_operands({&options.input, 1}, options.records, keys);
  engine.operand(0).use_stored_spelling();
  engine.needs().resident = true;
  engine.needs().fixed += OutputFile::memory_needed(options.filter);
  engine.start({}, Engine::Results::keys);
}

void KeysForFilter::read(FilterLayout layout) {
  try {
    hashes_.emplace(engine.runtime(), engine.operand(0).format().keys.type, layout == FilterLayout::counting);
    engine.scan(0, *hashes_);
    hashes_->close();
    distinct_ = hashes_->distinct();
  } catch (const TempSpaceFull&) {
    if (!engine.operand(0).files().all_regular()) throw;
    hashes_.reset();
    // A window takes half the workspace, so the pool's memory must stand in for that while a long record is read.
    engine.empty_pool();
    DistinctSketch sketch;
    read_again([&](std::span<const uint64_t> hashes) { sketch.add(hashes); });
    distinct_ = sketch.count();
  }
}

uint64_t KeysForFilter::capacity() const { return std::max<uint64_t>(DistinctSketch::upper_bound(distinct_), 1); }

void KeysForFilter::insert_into(FilterWindow& window) {
  if (hashes_) return hashes_->insert_into(window);
  read_again([&](std::span<const uint64_t> hashes) { window.insert(hashes); });
}

uint64_t KeysForFilter::remove_from(FilterWindow& window) {
  if (hashes_) return hashes_->remove_from(window);
  uint64_t absent = 0;
  read_again([&](std::span<const uint64_t> hashes) {
    uint8_t present[batch_capacity];
    window.contains(hashes, present);
    absent += static_cast<uint64_t>(std::count(present, present + hashes.size(), 0));
  });
  read_again([&](std::span<const uint64_t> hashes) { window.remove(hashes); });
  return absent;
}

void KeysForFilter::read_again(const std::function<void(std::span<const uint64_t>)>& visit) {
  HashReader reader(engine.operand(0).format().keys.type, visit);
  engine.scan(0, reader);
}

}  // namespace hashcut
