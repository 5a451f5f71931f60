#include <hashcut/group/hash_reducer.h>

#include <hashcut/sets/key_hash.h>

#include <bit>
#include <deque>
#include <optional>
#include <vector>

namespace hashcut {

template <typename Key>
HashReducer<Key>::HashReducer(const Runtime& runtime, unsigned worker, BucketReader& reader, std::span<char> memory)
    : runtime_(runtime), worker_(worker), reader_(reader), memory_(memory) {}

template <typename Key>
void HashReducer<Key>::reduce(std::span<const BucketInput> operands, const Outlet& outlet) {
  const Bucket& first = *operands[0].bucket;
  if (first.entries == 0) return;
  const bool positions = operands[0].format.positions();
  const uint64_t key_bytes = first.bytes - first.entries * operands[0].format.position_width;
  const uint64_t tables = KeyTable<Key>::memory_for(first.entries, key_bytes, positions) / memory_.size();
  const size_t fan_out = std::clamp<uint64_t>(std::bit_ceil(2 * tables), 2, runtime_.plan.recut_fan_out);
  table_.reset(memory_, first.entries, key_bytes, positions);

  const uint64_t seed = random_seed();
  std::deque<Buckets> overflow;  // for each operand, once the table is full
  for (size_t operand = 0; operand < operands.size(); ++operand) {
    const EntryFormat format = operands[operand].format;
    std::optional<BucketWriter> writer;
    const auto open_overflow = [&] { writer.emplace(overflow.emplace_back(runtime_.pages, fan_out), worker_); };
    if (!overflow.empty()) open_overflow();
    const std::function<void(const Entries<Key>&)> take = [&](const Entries<Key>& entries) {
      uint64_t hashes[batch_capacity];
      uint16_t left_out[batch_capacity];
      hash_keys(entries, seed, hashes);
      const size_t count = operand == 0 ? table_.merge(entries, hashes, 0, left_out)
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
