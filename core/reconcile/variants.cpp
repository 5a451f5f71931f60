#include "core/reconcile/variants.h"

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/keys/key_bytes.h"

namespace hashcut {
namespace {

// The longest record may still have a key of some length.
size_t longest_variant(const Plan& plan) { return plan.record_limit + plan.record_limit / 8; }

template <typename Key>
struct GatheredKeys {
  union {
    Key keys[batch_capacity];  // not initialised
  };
  uint64_t operands[batch_capacity];
  size_t size = 0;

  GatheredKeys() {}  // NOLINT(modernize-use-equals-default)
};

}  // namespace

Variants::Variants(const Plan& plan, KeyType type, Comparison& comparison)
    : plan_(plan),
      type_(type),
      wide_size_((wide_bits_of(type) + 7) / 8),
      longest_(longest_variant(plan)),
      comparison_(comparison),
      spellings_(plan.threads) {}

void Variants::refuse(Bytes record, size_t size) const {
  throw Error(fmt::format("the record {} and its key are longer than the {} that this budget allows; use {}",
                          excerpt(record), format_size(longest_), budget_advice(plan_.needs, [&](const Plan& other) {
                            return longest_variant(other) >= size;
                          })));
}

template <typename Visit>
void Variants::with_key(Bytes variant, Visit visit) const {
  const auto word = load<uint64_t>(variant.data());
  const auto tag = static_cast<Tag>(word & low_bits(tag_bits));
  const char* rest = variant.data() + 1;
  if (tag == number) return visit(Number{(word & low_bits(8 * number_size)) >> tag_bits});
  if (tag == wide_number) return visit(load<WideNumber>(rest) & low_bits<WideNumber>(8 * wide_size_));
  const size_t size = take_varint(rest);
  visit(Bytes(rest, size));
}

void Variants::give_keys(unsigned worker, const Rows<Bytes>& variants, RowSink& sink) const {
  PerLane<GatheredKeys> lanes;
  for (size_t i = 0; i < variants.size; ++i) {
    with_key(variants.keys[i], [&]<typename Key>(Key key) {
      GatheredKeys<Key>& lane = lanes.lane<Key>();
      lane.keys[lane.size] = key;
      lane.operands[lane.size++] = variants.operands != nullptr ? variants.operands[i] : 0;
    });
  }
  lanes.for_each_lane([&]<typename Key>(const GatheredKeys<Key>& lane) {
    if (lane.size > 0) sink.take(worker, Rows<Key>(lane.keys, {.size = lane.size, .operands = lane.operands}));
  });
}

Bytes Variants::key_of(Bytes variant, char* room) const {
  Bytes spelled;
  with_key(variant, [&]<typename Key>(Key key) {
    if constexpr (is_fixed_width<Key>) {
      spelled = put_key(room, key, type_);
    } else {
      spelled = key;
    }
  });
  return spelled;
}

}  // namespace hashcut
