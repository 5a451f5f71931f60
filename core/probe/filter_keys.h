// The keys of an operand, as they go into a filter or out of it. They are read once and kept as hashes. If those
// outgrow temporary space, the files are read again whenever the keys are needed.
#pragma once

#include <memory>
#include <optional>

#include "core/group/shares.h"
#include "core/probe/filter_hashes.h"
#include "core/scan/scanner.h"

namespace hashcut {

class FilterKeys {
 public:
  // With `counts`, a key is inserted or removed once for each of its records.
  FilterKeys(const Runtime& runtime, Scanner& scanner, bool counts)
      : runtime_(runtime), scanner_(scanner), counts_(counts) {}

  // Keeps the hashes of the keys that `scan` gives, which must be all; or none, if it throws.
  void keep(const Shares::Scan& scan);
  // Keeps them if there is room.
  void read();
  void forget() { hashes_.reset(); }

  uint64_t distinct();
  // What to size a filter for.
  uint64_t capacity() { return std::max<uint64_t>(DistinctSketch::upper_bound(distinct()), 1); }
  void insert_into(FilterWindow& window);
  // Returns how many records had a key that was absent from the start.
  uint64_t remove_from(FilterWindow& window);
  // Hands over at least the hashes that the share's keys meet in a filter of that many blocks or shards.
  std::shared_ptr<FilterHashes> take_hashes(Shares& shares, uint64_t cells);

 private:
  std::shared_ptr<FilterHashes> gather(const Shares::Scan& scan) const;
  void scan(ScanConsumer& consumer) { scanner_.scan(runtime_.plan, runtime_.monitor, {}, consumer); }
  // `visit` gets the hash of each record's key, and is called by one worker at a time.
  void read_again(const std::function<void(std::span<const uint64_t>)>& visit);

  const Runtime runtime_;
  Scanner& scanner_;
  const bool counts_;
  std::shared_ptr<FilterHashes> hashes_;
  std::optional<uint64_t> distinct_;
};

}  // namespace hashcut
