#include "core/probe/filter_keys.h"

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

std::shared_ptr<FilterHashes> FilterKeys::gather(const Shares::Scan& scan) const {
  auto hashes = std::make_shared<FilterHashes>(runtime_, scanner_.format().keys.type, counts_);
  scan(*hashes);
  hashes->close();
  return hashes;
}

void FilterKeys::keep(const Shares::Scan& scan) {
  hashes_ = gather(scan);
  distinct_ = hashes_->distinct();
}

void FilterKeys::read() {
  try {
    keep([this](ScanConsumer& hashes) { scan(hashes); });
  } catch (const TempSpaceFull&) {
    if (!scanner_.files().all_regular()) throw;
  }
}

uint64_t FilterKeys::distinct() {
  if (distinct_) return *distinct_;
  DistinctSketch sketch;
  read_again([&](std::span<const uint64_t> hashes) { sketch.add(hashes); });
  return distinct_.emplace(sketch.count());
}

void FilterKeys::insert_into(FilterWindow& window) {
  if (hashes_) return hashes_->insert_into(window);
  read_again([&](std::span<const uint64_t> hashes) { window.insert(hashes); });
}

uint64_t FilterKeys::remove_from(FilterWindow& window) {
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

std::shared_ptr<FilterHashes> FilterKeys::take_hashes(Shares& shares, uint64_t cells) {
  if (hashes_) return std::move(hashes_);
  const auto read = [this](ScanConsumer& gate) { scan(gate); };
  return gather([&](ScanConsumer& hashes) { shares.scan_whole_cells(read, hashes, 0.5, cells); });
}

void FilterKeys::read_again(const std::function<void(std::span<const uint64_t>)>& visit) {
  // A window takes half the workspace, so the pool's memory must stand in for that while a long record is read.
  runtime_.pages.rest_if_idle();
  HashReader reader(scanner_.format().keys.type, visit);
  scan(reader);
}

}  // namespace hashcut
