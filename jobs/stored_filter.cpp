#include "jobs/stored_filter.h"

#include <fmt/format.h>

#include <filesystem>

#include "core/base/text.h"
#include "core/io/atomic_file.h"
#include "core/parse/record_format.h"

namespace hashcut {
namespace {

std::string describe(const KeyOptions& keys) {
  std::string options = keys.type == KeyType::integer ? "--int" : keys.type == KeyType::address ? "--ip" : "text keys";
  if (keys.domain) options = "--domain";
  if (keys.mask) options += fmt::format(" --mask {},{}", keys.mask->v4, keys.mask->v6);
  if (keys.fold_case) options += " and -i";
  if (keys.trim) options += " and --trim";
  return options;
}

}  // namespace

KeyOptions remembered_keys(const FilterHeader& header, const BloomOptions& options) {
  const KeyOptions asked = settle_key_options(options.keys, options.records);
  const KeyOptions& stored = header.keys;
  if ((asked.type != KeyType::text && asked.type != stored.type) || (asked.mask && asked.mask != stored.mask) ||
      (asked.fold_case && !stored.fold_case) || (asked.trim && !stored.trim) || (asked.domain && !stored.domain)) {
    throw Error(fmt::format("{} was built with {}, which conflicts with {}; leave the key options out",
                            printable(options.filter), describe(stored), describe(asked)));
  }
  return stored;
}

void check_not_overfull(const FilterHeader& header, const FilterFill& fill, const std::string& path) {
  const double rate = header.shape.current_fpr(fill);
  if (rate <= 2 * header.fpr) return;
  throw Error(
      fmt::format("{} would hold about {} keys with a capacity of {}, and its error rate would be {:.2g} instead "
                  "of {:g}; build it with a larger --capacity, or accept that with --overfill",
                  printable(path), header.shape.estimated_keys(fill), header.capacity, rate, header.fpr));
}

void check_writable(const std::string& path) {
  std::error_code ignored;
  // Opening a FIFO twice would end its reader.
  if (!std::filesystem::is_fifo(path, ignored)) const AtomicFile trial(path);
}

bool is_same_file(const std::string& path, const std::string& other) {
  std::error_code ignored;
  return std::filesystem::equivalent(path, other, ignored);
}

}  // namespace hashcut
