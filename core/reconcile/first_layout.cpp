#include "core/reconcile/first_layout.h"

namespace hashcut {
namespace {

class LayoutFinder : public OrderedConsumer {
 public:
  struct Found {};

  explicit LayoutFinder(bool stops) : stops_(stops) {}

  void begin_chunk(unsigned /*worker*/, uint64_t /*from*/, uint64_t /*to*/) override {}
  bool take_early(unsigned /*worker*/, const KeyBatch& /*batch*/) override { return is_known_; }
  void take(unsigned /*worker*/, const KeyBatch& batch) override {
    if (is_known_ || (batch.size == 0 && batch.header.empty())) return;
    layout = *batch.layout;
    is_known_ = true;
    if (stops_) throw Found{};
  }
  void end_chunk(unsigned /*worker*/) override {}

  std::optional<Layout> layout;

 private:
  const bool stops_;
  std::atomic<bool> is_known_ = false;
};

}  // namespace

std::optional<Layout> first_layout(const Runtime& runtime, Scanner& scanner) {
  LayoutFinder finder(scanner.files().all_regular());
  try {
    scanner.scan_in_order(runtime.plan, runtime.monitor, {.whole_records = true}, finder);
  } catch (const LayoutFinder::Found&) {
    return finder.layout;
  }
  return finder.layout;
}

}  // namespace hashcut
