#include "core/arrange/arrangement.h"

namespace hashcut {
namespace {

class AsTheyCome : public Arrangement {
 public:
  explicit AsTheyCome(Emitter& emitter) : emitter_(emitter) {}

  void take(unsigned worker, const Entries<Number>& entries) override { emitter_.writer(worker).write_keys(entries); }
  void take(unsigned worker, const Entries<Bytes>& entries) override { emitter_.writer(worker).write_keys(entries); }
  void finish() override {}

 private:
  Emitter& emitter_;
};

// Reading plain lines again is far cheaper than sorting, unless the keys are a small part of them.
bool second_scan_pays(Scanner& scanner, uint64_t key_bytes, const ResultStyle& style) {
  const RecordFormat& format = scanner.format();
  const bool cheap_keys = format.pattern_count() == 0 && !format.is(Selector::Kind::json);
  return style.keys.type == KeyType::text && !style.counts && cheap_keys && scanner.files().plain_bytes() &&
         key_bytes > scanner.bytes() / 8;
}

}  // namespace

std::unique_ptr<Arrangement> arrange(const Runtime& runtime, const Presentation& presentation, Scanner& scanner,
                                     uint64_t key_bytes, Emitter& emitter) {
  if (presentation.rows ||
      (presentation.order == Order::input && second_scan_pays(scanner, key_bytes, emitter.style()))) {
    return arrange_by_second_scan(runtime, presentation, scanner, emitter);
  }
  if (presentation.order == Order::any) return std::make_unique<AsTheyCome>(emitter);
  return arrange_by_sorting(runtime, presentation, scanner.position_width(), emitter);
}

}  // namespace hashcut
