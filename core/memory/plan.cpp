#include "core/memory/plan.h"

#include <fmt/format.h>
#include <hashcut/base/error.h>
#include <hashcut/base/resources.h>

#include <algorithm>
#include <bit>

#include "core/base/bytes.h"

namespace hashcut {
namespace {

constexpr uint64_t program_memory = 7 * mebibyte;     // code, libraries and small allocations
constexpr uint64_t stream_memory = 320 * kibibyte;    // gzip and iconv state
constexpr uint64_t worker_overhead = 256 * kibibyte;  // stack, batches, cursors and staging
constexpr uint64_t cursor_bytes = 16;
constexpr uint64_t splitter_bytes = 1536;  // a sorter's samples for one bucket
constexpr uint64_t part_overhead = 8 * kibibyte;
constexpr uint64_t largest_pool = 1024 * gibibyte;
constexpr size_t usual_fan_out = 1024;  // the program's share covers the cursors and splitters of this many buckets
constexpr size_t largest_fan_out = 16384;
constexpr uint64_t largest_decoder = 2 * gibibyte + mebibyte;  // for `zstd --long=31`
constexpr unsigned most_decoders = 8;  // with the spill files, this keeps a job under 32 descriptors

// Ways to cut, best first. Spilling small pages is slow, and so is a bucket that outgrows the CPU's cache; but open
// pages hold little data, so the best ways are taken only while they leave most of the pool free.
struct Cut {
  size_t page_kib;
  size_t fan_out;
  unsigned range_bits;
  double pool_share;
};
constexpr Cut cuts[] = {{64, 1024, 22, 0.3}, {32, 1024, 22, 0.5}, {16, 1024, 22, 0.5}, {32, 512, 23, 0.6},
                        {16, 512, 23, 0.7},  {16, 256, 24, 0.9},  {16, 128, 24, 0.9},  {8, 256, 24, 0.9},
                        {8, 128, 24, 0.9},   {8, 64, 24, 0.9},    {4, 64, 24, 0.9},    {4, 32, 24, 0.9}};

uint64_t above(uint64_t value, uint64_t floor) { return value > floor ? value - floor : 0; }

// The shares that do not depend on the threads. Returns what is left.
uint64_t plan_shares(const Needs& needs, Plan& plan) {
  plan.needs = needs;
  const uint64_t memory = needs.memory;
  plan.workspace = memory / 4;
  plan.record_limit = std::min(memory / 16, gibibyte);
  plan.json_limit = std::min<uint64_t>(plan.record_limit, plan.workspace / 12);
  plan.regex_memory = std::clamp(memory / 256, 192 * kibibyte, 8 * mebibyte);
  // A pattern copies a record that has stray bytes. Of the longest one's copy, the workspace holds half, and the
  // program's share a mebibyte.
  const uint64_t long_copy = needs.patterns == 0 ? 0 : above(plan.record_limit, mebibyte);
  if (needs.resident) plan.resident = above(memory, 14 * mebibyte) * 3 / 8;
  if (needs.copies_pipes) plan.pipe_memory = memory / 128;
  if (needs.decoder != 0) {
    const uint64_t spare = above(memory, 18 * mebibyte);
    const uint64_t own_zstd_output = needs.resident ? 0 : 640 * kibibyte;
    const uint64_t usual_share = own_zstd_output + spare * (needs.resident ? 2 : 3) / 10;
    const uint64_t wanted = needs.decoder * std::min<uint64_t>({needs.files, needs.threads, most_decoders});
    const uint64_t in_case = std::max(memory / 8, usual_share >= largest_decoder ? largest_decoder : 0);
    plan.codec_memory = std::min(usual_share, std::max(wanted, in_case));
    // What is sure to be needed may take more than what only might be.
    if (needs.known_decoder <= spare * (needs.resident ? 3 : 6) / 10) {
      plan.codec_memory = std::max(plan.codec_memory, needs.known_decoder);
    }
  }
  return above(memory, program_memory + needs.fixed + long_copy + plan.workspace + plan.resident + plan.pipe_memory +
                           plan.codec_memory);
}

// Returns what is left for buckets.
uint64_t plan_workers(const Needs& needs, uint64_t free, Plan& plan) {
  const uint64_t share = free / plan.threads;
  plan.chunk = share >= 8 * mebibyte ? 256 * kibibyte : 128 * kibibyte;
  plan.front_table =
      std::clamp(std::min(share / std::max(16U, 4 * needs.hashed_lanes), needs.input_bytes.value_or(share) / 4),
                 64 * kibibyte, 4 * mebibyte);
  plan.output_buffer = std::clamp(share / 16, 64 * kibibyte, 4 * mebibyte);
  plan.tuple_limit = plan.output_buffer;
  const uint64_t chunk_and_scratch = plan.chunk * 5 / 2;
  const uint64_t for_patterns =
      needs.patterns == 0 ? 0 : needs.pattern_memory + needs.patterns * 2 * plan.regex_memory + 2 * plan.chunk;
  const uint64_t worker = worker_overhead + chunk_and_scratch + plan.front_table * needs.hashed_lanes +
                          plan.output_buffer + needs.parts * part_overhead + for_patterns + needs.json * plan.chunk * 4;
  // Several decoders share the allowance only if each keeps enough for any usual archive.
  const uint64_t affordable =
      std::min(share / (2 * mebibyte),
               needs.decoder == 0 ? UINT64_MAX : plan.codec_memory / std::max(needs.decoder, needs.known_decoder));
  plan.decoders = static_cast<unsigned>(
      std::max<uint64_t>(1, std::min<uint64_t>({affordable, needs.files, plan.threads, most_decoders})));
  plan.codec_memory /= plan.decoders;
  return above(free, plan.threads * worker + plan.decoders * (stream_memory + plan.chunk));
}

// Returns whether the open pages leave enough of the pool.
bool plan_buckets(const Needs& needs, uint64_t free, const Cut& cut, size_t stage, Plan& plan) {
  const uint64_t input = needs.input_bytes.value_or(UINT64_MAX / 2);
  plan.page_size = cut.page_kib * kibibyte;
  plan.stage = stage;
  plan.fan_out = std::clamp<uint64_t>(std::bit_ceil(input / (512 * kibibyte)), 8, cut.fan_out);
  // Open pages hold little, so they may not take much of the room that a small limit leaves.
  const uint64_t all_pages = free / plan.page_size + needs.temp_limit / plan.page_size;
  plan.fan_out = std::clamp<uint64_t>(std::bit_floor(all_pages / 8 / plan.threads), 8, plan.fan_out);
  // Each worker cuts again by itself, on pages of its own.
  const size_t recut_share = stage == 0 ? 4 : 2 * std::bit_ceil(plan.threads);
  plan.recut_fan_out = std::max<size_t>(16, std::min(plan.fan_out, usual_fan_out) / recut_share);
  plan.range_bits = !needs.ranges ? 0 : input < 16 * mebibyte ? 24 : cut.range_bits;

  const size_t buckets = (needs.operands + 2) * (3 * plan.fan_out + 2 * plan.range_count());
  const uint64_t stages = stage == 0 ? 0 : plan.open_buckets() * (stage + key_padding + cursor_bytes);
  const uint64_t pool = above(free, buckets * Plan::bucket_bytes + above(plan.fan_out, usual_fan_out) * splitter_bytes +
                                        plan.threads * (plan.page_size + stages));
  plan.pool_pages = std::min(pool, largest_pool) / plan.page_stride();
  // With stages, a lane has a page for each worker only if it is as short as a row of cutting again.
  const size_t short_lanes = plan.recut_fan_out * needs.hashed_lanes;
  plan.small_pool_pages =
      stage == 0 ? plan.threads * plan.open_buckets() : plan.open_buckets() + plan.threads * short_lanes;
  return static_cast<double>(plan.open_pages()) <= cut.pool_share * static_cast<double>(plan.pool_pages);
}

bool plan_cut(const Needs& needs, uint64_t free, const Cut& cut, Plan& plan) {
  if (plan_buckets(needs, free, cut, 0, plan)) return true;
  if (plan.threads <= 2) return false;
  // A shared page is closed when the next stage does not fit, so larger stages would waste the disk.
  for (size_t stage = cut.page_kib * kibibyte / 32; stage >= Plan::least_stage; stage -= 64) {
    if (plan_buckets(needs, free, cut, stage, plan)) return true;
  }
  return false;
}

// More workers have smaller tables, so they need more buckets if large input is not to be cut twice.
bool plan_wide_cut(const Needs& needs, uint64_t free, Plan& plan) {
  const uint64_t input = needs.input_bytes.value_or(8 * needs.memory);
  const uint64_t tables = 2 * (input / (plan.workspace / plan.threads));  // a table is about twice its keys
  const size_t most = std::min(largest_fan_out, usual_fan_out / 4 * std::bit_ceil(plan.threads));
  for (size_t fan_out = std::bit_ceil(std::min<uint64_t>(tables, most)); fan_out > usual_fan_out; fan_out /= 2) {
    for (const Cut& cut : {Cut{32, fan_out, 22, 0.5}, Cut{16, fan_out, 22, 0.9}, Cut{8, fan_out, 22, 0.9}}) {
      if (plan_cut(needs, free, cut, plan)) return true;
    }
  }
  return false;
}

std::optional<Plan> try_plan(Needs needs) {
  Plan shares;
  const uint64_t free = plan_shares(needs, shares);
  // Past two, a thread is worth less than the memory that it takes from the others.
  uint64_t threads = std::min<uint64_t>(needs.threads, std::max<uint64_t>(2, free / (6 * mebibyte)));
  if (needs.input_bytes) threads = std::min(threads, 1 + *needs.input_bytes / (2 * mebibyte));
  for (; threads > 0; --threads) {
    Plan plan = shares;
    plan.threads = static_cast<unsigned>(threads);
    const uint64_t for_buckets = plan_workers(needs, free, plan);
    if (plan_wide_cut(needs, for_buckets, plan)) return plan;
    // Stages cost a copy, so smaller pages come first while they keep all the buckets.
    for (const Cut& cut : cuts) {
      if (cut.fan_out == usual_fan_out && plan_buckets(needs, for_buckets, cut, 0, plan)) return plan;
    }
    for (const Cut& cut : cuts) {
      if ((threads == 1 || cut.page_kib >= 8) && plan_cut(needs, for_buckets, cut, plan)) return plan;
    }
  }
  if (!needs.ranges) return std::nullopt;
  needs.ranges = false;
  return try_plan(needs);
}

}  // namespace

unsigned Plan::workers_with(uint64_t bytes) const {
  return static_cast<unsigned>(std::clamp<uint64_t>(workspace / std::max<uint64_t>(bytes, 1), 1, threads));
}

Plan make_plan(const Needs& needs) {
  if (const auto plan = try_plan(needs)) return *plan;
  Needs simpler = needs;
  simpler.pattern_memory = 0;
  throw Error(fmt::format("{} need more memory; use {}",
                          try_plan(simpler) ? "the regular expressions" : "these files and options",
                          budget_advice(needs, [](const Plan&) { return true; })));
}

std::string budget_advice(Needs needs, const std::function<bool(const Plan&)>& enough) {
  while (needs.memory < 1024 * largest_pool) {
    const uint64_t step = std::bit_floor(needs.memory) / 2;
    needs.memory += step - needs.memory % step;
    if (const auto plan = try_plan(needs); !plan || !enough(*plan)) continue;
    return needs.memory % gibibyte == 0 ? fmt::format("--memory {}G", needs.memory / gibibyte)
                                        : fmt::format("--memory {}M", needs.memory / mebibyte);
  }
  return "smaller input, as no --memory is enough";
}

}  // namespace hashcut
