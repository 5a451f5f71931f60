#include "core/arrange/arrangement.h"

#include "core/sort/ordering.h"

namespace hashcut {
namespace {

// Unlike the emitter itself, it never waits for a turn.
class AsTheyCome : public RowSink {
 public:
  explicit AsTheyCome(Emitter& emitter) : emitter_(emitter) {}

  void take(unsigned worker, const AnyRows& rows) override { emitter_.take(worker, rows); }

 private:
  Emitter& emitter_;
};

// Reading plain lines again is far cheaper than sorting, unless the keys are a small part of them.
bool second_scan_pays(Scanner& scanner, uint64_t key_bytes, const ResultStyle& style) {
  const RecordFormat& format = scanner.format();
  const bool cheap_keys = format.pattern_count() == 0 && !format.is(Selector::Kind::json) && !format.needs_time();
  return style.keys.type == KeyType::text && !style.counts && cheap_keys && scanner.files().plain_bytes() &&
         key_bytes > scanner.bytes() / 8;
}

}  // namespace

std::unique_ptr<RowSink> arrange(const Runtime& runtime, const Presentation& presentation, Scanner& scanner,
                                 uint64_t key_bytes, Emitter& emitter) {
  if (presentation.whole_records ||
      (presentation.order == Order::input && second_scan_pays(scanner, key_bytes, emitter.style()))) {
    return arrange_by_second_scan(runtime, presentation, scanner, emitter);
  }
  if (presentation.order == Order::any) return std::make_unique<AsTheyCome>(emitter);
  const RecordFormat& format = scanner.format();
  const bool counts = emitter.style().counts, amounts = counts && is_amount(format.measure);
  const State state{.count = counts && !amounts, .sum = amounts, .position_width = scanner.position_width()};
  const KeyShape* const groups = format.shape.leading > 0 ? &format.shape : nullptr;
  return order_rows(runtime,
                    {{presentation.order, emitter.style().keys.type, state, false, groups},
                     presentation.limit,
                     format.keys_may_be_ranges()},
                    emitter);
}

}  // namespace hashcut
