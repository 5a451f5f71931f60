// From text to keys, and back.
#include "core/keys/address.h"
#include "core/keys/fields.h"
#include "core/keys/integer.h"
#include "core/keys/lines.h"
#include "core/keys/print.h"
#include "sample.h"

namespace hashcut::kernels {
namespace {

void record_ends(benchmark::State& state, RecordKind kind) {
  const Sample sample(kind);
  uint32_t ends[batch_capacity];
  for ([[maybe_unused]] auto iteration : state) {
    RecordEnds walker;
    while (walker.next(sample.text(), ends) != 0) benchmark::ClobberMemory();
  }
  sample.report(state);
}
BENCHMARK_CAPTURE(record_ends, addresses, RecordKind::ips);
BENCHMARK_CAPTURE(record_ends, log, RecordKind::log);

void field(benchmark::State& state, FieldSyntax::Kind kind, int number) {
  std::string_view fields[batch_capacity];
  Sample(RecordKind::log).time(state, [&](Batch lines) { select_fields(lines, {kind}, number, fields); });
}
BENCHMARK_CAPTURE(field, ninth_by_blanks, FieldSyntax::Kind::blanks, 9);
BENCHMARK_CAPTURE(field, sixth_with_quotes, FieldSyntax::Kind::bracketed, 6);

void integers(benchmark::State& state, RecordKind kind) {
  uint64_t bits[batch_capacity], forms[batch_capacity];
  Sample(kind, 8192, 1'000'000'000).time(state, [&](Batch lines) { parse_integers(lines, bits, forms); });
}
BENCHMARK_CAPTURE(integers, 32_bits, RecordKind::ints);
BENCHMARK_CAPTURE(integers, 64_bits, RecordKind::ids);

void dotted_quads(benchmark::State& state) {
  uint32_t addresses[batch_capacity], lengths[batch_capacity];
  Sample(RecordKind::ips).time(state, [&](Batch lines) { parse_leading_quads(lines, addresses, lengths); });
}
BENCHMARK(dotted_quads);

void ipv6(benchmark::State& state) {
  Sample(RecordKind::ipv6).time(state, [](Batch lines) {
    Address address;
    for (const std::string_view line : lines) benchmark::DoNotOptimize(parse_leading_groups(line, address));
  });
}
BENCHMARK(ipv6);

void print_integers(benchmark::State& state) {
  char text[longest_printed_key];
  uint32_t value = 0;
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(print_unsigned(text, value += 0x9e3779b9));
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(print_integers);

}  // namespace
}  // namespace hashcut::kernels
