#include "core/group/hash_reducer.h"

#include <bit>
#include <deque>
#include <optional>
#include <vector>

#include "core/sets/key_hash.h"

namespace hashcut {

template <typename Key>
HashReducer<Key>::HashReducer(const Runtime& runtime, unsigned worker, BucketReader& reader, std::span<char> memory)
    : runtime_(runtime), worker_(worker), reader_(reader), memory_(memory) {}

template <typename Key>
void HashReducer<Key>::reduce(std::span<const BucketInput> operands, const Outlet& outlet) {
  const Bucket& first = *operands[0].bucket;
  if (first.entries == 0) return;
  const uint64_t seed = random_seed();
  std::span<char> memory = memory_;
  const std::optional<CountScreen> counters = screen(operands[0], outlet.least_count, seed, memory);
  if (counters && !counters->any_may_reach(outlet.least_count)) return;

  const bool positions = operands[0].format.positions();
  const uint64_t key_bytes = first.bytes - first.entries * operands[0].format.position_width;
  const uint64_t tables = KeyTable<Key>::memory_for(first.entries, key_bytes, positions) / memory.size();
  const size_t fan_out = std::clamp<uint64_t>(std::bit_ceil(2 * tables), 2, runtime_.plan.recut_fan_out);
  table_.reset(memory, first.entries, key_bytes, positions);

  std::deque<Buckets> overflow;  // for each operand, once the table is full
  for (size_t operand = 0; operand < operands.size(); ++operand) {
    const EntryFormat format = operands[operand].format;
    const uint64_t default_count = format.counts ? 1 : 0;  // of Numbers that are stored without one
    std::optional<BucketWriter> writer;
    const auto open_overflow = [&] { writer.emplace(overflow.emplace_back(runtime_.pages, fan_out), worker_); };
    if (!overflow.empty()) open_overflow();
    const std::function<void(const Entries<Key>&)> take = [&](Entries<Key> entries) {
      uint64_t hashes[batch_capacity];
      uint16_t left_out[batch_capacity];
      hash_keys(entries, seed, hashes);
      EntryBuffer<Key> frequent;
      if (counters) {
        entries =
            frequent.pick(entries, {left_out, counters->sift({hashes, entries.size}, outlet.least_count, left_out)});
        hash_keys(entries, seed, hashes);
      }
      const size_t count = operand == 0 ? table_.merge(entries, hashes, default_count, left_out)
                                        : look_up(entries, hashes, operand, outlet, left_out);
      if (operand == 0 && count > 0 && !writer) open_overflow();
      if (writer)
        write_entries(*writer, format, entries, hashes, static_cast<unsigned>(std::countr_zero(fan_out)),
                      {left_out, count});
    };
    reader_.drain(*operands[operand].bucket, [&](std::string_view bytes) { read_entries(bytes, format, take); });
    if (writer) writer->close();
  }
  if (outlet.take_table) outlet.take_table(table_);
  if (overflow.empty()) return;

  ++runtime_.monitor.recuts;
  std::vector<BucketInput> parts(operands.begin(), operands.end());
  for (size_t index = 0; index < fan_out; ++index) {
    for (size_t operand = 0; operand < parts.size(); ++operand) parts[operand].bucket = &overflow[operand][index];
    reduce(parts, outlet);
  }
}

// When only frequent keys are wanted, as `top` soon knows, a first reading through shared counters rules out most
// keys, and often the whole bucket. The counters are taken from `memory`.
template <typename Key>
std::optional<CountScreen> HashReducer<Key>::screen(const BucketInput& input, uint64_t least_count, uint64_t seed,
                                                    std::span<char>& memory) {
  constexpr uint64_t cached_counters = 256 * 1024;  // more are slower, but keys must not crowd them
  const Bucket& bucket = *input.bucket;
  const uint64_t keys = std::bit_ceil(bucket.entries);
  const uint64_t count =
      std::min({2 * keys, std::clamp(keys, cached_counters, 8 * cached_counters), std::bit_floor(memory.size() / 4)});
  const uint64_t bytes = count * sizeof(uint16_t);
  const bool has_room = bucket.longest == 0 && memory.size() >= 4 * runtime_.pages.page_size() && count >= 4;
  // Most counters stay within this on rare keys alone.
  const uint64_t noise = std::max<uint64_t>(2, 1 + 3 * bucket.entries / std::max<uint64_t>(count, 1));
  if (!has_room || least_count <= noise) return std::nullopt;

  CountScreen counters({reinterpret_cast<uint16_t*>(memory.data()), count});
  memory = memory.subspan(bytes);
  const std::function<void(const Entries<Key>&)> take = [&](const Entries<Key>& entries) {
    uint64_t hashes[batch_capacity];
    hash_keys(entries, seed, hashes);
    counters.add(entries, hashes);
  };
  reader_.peek(*input.bucket, [&](std::string_view run) { read_entries(run, input.format, take); });
  if (!counters.any_may_reach(least_count)) runtime_.monitor.advance(bucket.bytes);
  return counters;
}

// Returns how many keys the table lacks.
template <typename Key>
size_t HashReducer<Key>::look_up(const Entries<Key>& entries, const uint64_t* hashes, size_t operand,
                                 const Outlet& outlet, uint16_t* missing) {
  uint64_t* counts[batch_capacity];
  uint8_t found[batch_capacity];
  table_.find(entries, hashes, counts);
  size_t missing_count = 0;
  uint64_t nobody = 0;
  for (size_t i = 0; i < entries.size; ++i) {
    found[i] = counts[i] != nullptr;
    uint64_t* const choices[] = {&nobody, counts[i]};  // a branch here would be mispredicted
    *choices[found[i]] += *choices[found[i]] == operand - 1;
    missing[missing_count] = static_cast<uint16_t>(i);
    missing_count += 1 - found[i];
  }
  if (outlet.take_matches) {
    EntryBuffer<Key> matches;
    outlet.take_matches(matches.pick(entries, found, true));
  }
  return missing_count;
}

template class HashReducer<Number>;
template class HashReducer<Bytes>;

}  // namespace hashcut
