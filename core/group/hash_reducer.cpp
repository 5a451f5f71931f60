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
void HashReducer<Key>::reduce(std::span<const BucketInput> operands, const Task& task) {
  const Bucket& first = *operands[0].bucket;
  if (first.entries == 0) return;
  const uint64_t seed = random_seed();
  std::span<char> memory = memory_;
  const std::optional<CountScreen> counters = screen(operands[0], task.least_count, seed, memory);
  if (counters && !counters->any_may_reach(task.least_count)) return;

  const State& state = task.state;
  const uint64_t key_bytes = first.bytes - (state.has_position() ? first.entries * state.position_width : 0);
  const uint64_t tables = KeyTable<Key>::memory_for(first.entries, key_bytes, state) / memory.size();
  const size_t fan_out = std::clamp<uint64_t>(std::bit_ceil(2 * tables), 2, runtime_.plan.recut_fan_out);
  table_.reset(memory, first.entries, key_bytes, state);

  std::deque<Buckets> overflow;  // for each operand, once the table is full
  for (size_t operand = 0; operand < operands.size(); ++operand) {
    const RowFormat format = operands[operand].format;
    std::optional<BucketWriter> writer;
    const auto open_overflow = [&] { writer.emplace(overflow.emplace_back(runtime_.pages, fan_out), worker_); };
    if (!overflow.empty()) open_overflow();
    const std::function<void(const Rows<Key>&)> take = [&](Rows<Key> rows) {
      uint64_t hashes[batch_capacity];
      uint16_t left_out[batch_capacity];
      hash_keys(rows, seed, hashes);
      RowBuffer<Key> frequent;
      if (counters) {
        rows = frequent.pick(rows, {left_out, counters->sift({hashes, rows.size}, task.least_count, left_out)});
        hash_keys(rows, seed, hashes);
      }
      const size_t count =
          operand == 0 ? table_.merge(rows, hashes, left_out) : look_up(rows, hashes, operand, task, left_out);
      if (operand == 0 && count > 0 && !writer) open_overflow();
      if (writer)
        write_rows(*writer, format, rows, hashes, static_cast<unsigned>(std::countr_zero(fan_out)), {left_out, count});
    };
    reader_.drain(*operands[operand].bucket, [&](std::string_view bytes) { read_rows(bytes, format, take); });
    if (writer) writer->close();
  }
  if (task.take_table) task.take_table(table_);
  if (overflow.empty()) return;

  ++runtime_.monitor.recuts;
  std::vector<BucketInput> parts(operands.begin(), operands.end());
  for (size_t index = 0; index < fan_out; ++index) {
    for (size_t operand = 0; operand < parts.size(); ++operand) parts[operand].bucket = &overflow[operand][index];
    reduce(parts, task);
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
  const std::function<void(const Rows<Key>&)> take = [&](const Rows<Key>& rows) {
    uint64_t hashes[batch_capacity];
    hash_keys(rows, seed, hashes);
    counters.add(rows, hashes);
  };
  reader_.peek(*input.bucket, [&](std::string_view run) { read_rows(run, input.format, take); });
  if (!counters.any_may_reach(least_count)) runtime_.monitor.advance(bucket.bytes);
  return counters;
}

// Returns how many keys the table lacks.
template <typename Key>
size_t HashReducer<Key>::look_up(const Rows<Key>& rows, const uint64_t* hashes, size_t operand, const Task& task,
                                 uint16_t* missing) {
  uint64_t* states[batch_capacity];
  uint8_t found[batch_capacity];
  table_.find(rows, hashes, states);
  size_t missing_count = 0;
  const size_t word = task.state.operands_word();
  const uint64_t bit = uint64_t{task.state.operands} << operand;
  uint64_t nobody[State::most_words] = {};
  for (size_t i = 0; i < rows.size; ++i) {
    found[i] = states[i] != nullptr;
    uint64_t* const choices[] = {nobody, states[i]};  // a branch here would be mispredicted
    choices[found[i]][word] |= bit;
    missing[missing_count] = static_cast<uint16_t>(i);
    missing_count += 1 - found[i];
  }
  if (task.take_matches) {
    RowBuffer<Key> matches;
    task.take_matches(matches.pick(rows, found, true));
  }
  return missing_count;
}

template class HashReducer<Number>;
template class HashReducer<WideNumber>;
template class HashReducer<Bytes>;

}  // namespace hashcut
