#include "tools/generate/generate.h"

#include <fmt/format.h>
#include <hashcut/base/error.h>

#include <algorithm>
#include <vector>

#include "core/base/workers.h"
#include "tools/generate/key_draw.h"
#include "tools/generate/records.h"

namespace hashcut {
namespace {

constexpr size_t chunk_bytes = 512 * 1024;  // stays in the L2 cache until it is written
constexpr unsigned most_threads = 8;        // they already outrun any pipe or disk

uint64_t distinct_keys(const GenerateOptions& options, uint64_t last_key) {
  if (options.distinct == 0) throw usage_error("--distinct must be at least 1");
  const uint64_t after_first = last_key - options.first_key;
  if (options.first_key > last_key || options.distinct.value_or(1) - 1 > after_first) {
    throw usage_error(
        fmt::format("keys of this kind are numbered from 0 to {}; lower --first-key or --distinct", last_key));
  }
  return options.distinct.value_or(std::min(std::max<uint64_t>(options.records, 1) - 1, after_first) + 1);
}

Skew default_skew(RecordKind kind) {
  return kind == RecordKind::ints || kind == RecordKind::ids ? Skew::flat : Skew::zipf;
}

struct Chunk {
  std::vector<uint64_t> keys;
  std::vector<char> text;
  uint64_t first_record = 0;
  std::string_view lines;
};

}  // namespace

const std::map<std::string, RecordKind>& record_kinds() {
  static const std::map<std::string, RecordKind> names = {
      {"log", RecordKind::log},   {"ips", RecordKind::ips}, {"ipv6", RecordKind::ipv6},
      {"ints", RecordKind::ints}, {"ids", RecordKind::ids}, {"queries", RecordKind::queries},
      {"urls", RecordKind::urls},
  };
  return names;
}

const std::map<std::string, Skew>& skews() {
  static const std::map<std::string, Skew> names = {
      {"flat", Skew::flat}, {"zipf", Skew::zipf}, {"sequential", Skew::sequential}, {"shuffled", Skew::shuffled}};
  return names;
}

void generate(const GenerateOptions& options, const std::function<void(std::string_view)>& write) {
  const generator::RecordFormat format = generator::record_format(options.kind);
  const generator::KeyDraw draw(options.skew.value_or(default_skew(options.kind)), options.first_key,
                                distinct_keys(options, format.last_key), options.seed);
  if (options.records == 0) return;

  const uint64_t chunk_records = chunk_bytes / format.room;
  std::vector<Chunk> chunks(std::clamp(options.threads, 1U, most_threads));
  uint64_t next_record = 0;
  const auto claim = [&](unsigned worker) {
    Chunk& chunk = chunks[worker];
    chunk.first_record = next_record;
    chunk.keys.resize(std::min(chunk_records, options.records - next_record));
    next_record += chunk.keys.size();
    return !chunk.keys.empty();
  };
  const auto spell = [&](unsigned worker) {
    auto& [keys, text, first_record, lines] = chunks[worker];
    text.resize(keys.size() * format.room);
    draw.fill(first_record, keys);
    lines = {text.data(), format.put_lines(text.data(), keys, first_record, options.seed)};
  };
  run_in_order(chunks.size(), {claim, spell, [&](unsigned worker) { write(chunks[worker].lines); }});
}

}  // namespace hashcut
