#include <fmt/format.h>
#include <hashcut/jobs/diff.h>

#include "core/reconcile/difference.h"
#include "core/reconcile/first_layout.h"
#include "jobs/engine.h"

namespace hashcut {
namespace {

void check(const DiffOptions& options) {
  // The one slice of one is the whole. As in any slice, it is no error if no record has a key.
  if (options.records.slice && options.records.slice->count > 1) refuse_slice(options.records);
  refuse_weight(options.records);
  if (std::ranges::contains(options.ignore, ""))
    throw usage_error("--ignore has an empty part; remove the stray comma");
}

void print_counts(const Difference::Counts& counts, ResultWriter& output, bool as_json, char terminator) {
  const std::pair<const char*, uint64_t> rows[] = {
      {"removed", counts.removed}, {"added", counts.added}, {"changed", counts.changed}, {"same", counts.same}};
  std::string json;
  for (const auto& [name, count] : rows) {
    json += fmt::format("{}\"{}\":{}", json.empty() ? '{' : ',', name, count);
    char line[2 * key_padding] = {};
    if (!as_json) output.write_record(between(line, fmt::format_to(line, "{}\t{}{}", count, name, terminator)));
  }
  if (as_json) output.text()(json + "}\n");
}

}  // namespace

DiffStatistics diff(const DiffOptions& options, const Output& output) {
  check(options);
  Engine engine(options.resources);
  engine.add_operands(std::array{options.before, options.after}, options.records, options.keys);
  const std::array operands{&engine.operand(0), &engine.operand(1)};
  const bool compares_parts =
      operands[0]->format().looks_inside_records() || operands[1]->format().looks_inside_records();
  if (!compares_parts && !options.ignore.empty()) {
    throw usage_error("the key is the whole record, so --ignore can leave nothing out; pick one with -c, -j or -f");
  }
  const bool has_file = !output.callback && (!output.path.empty() || output.descriptor >= 0);
  const bool as_json = has_file && output.format == Output::Format::json;
  const bool prints_records = !options.total && (has_file || output.callback);
  Needs& needs = engine.needs();
  needs.resident = prints_records;
  needs.hashed_lanes = std::max(needs.hashed_lanes, 2U);
  needs.copies_pipes =
      (prints_records || compares_parts) && !(operands[0]->files().all_regular() && operands[1]->files().all_regular());
  if (needs.input_bytes) *needs.input_bytes *= 2;
  engine.start(output, Engine::Results::keys);

  // The copies of both operands' pipes share the memory for that.
  Plan halved = engine.plan();
  halved.pipe_memory /= 2;
  std::array<Comparison::Side, 2> sides;
  for (size_t i = 0; i < sides.size(); ++i) {
    if (needs.copies_pipes) operands[i]->prepare_to_read_twice(halved);
    sides[i] = {operands[i]->files().name(),
                compares_parts ? first_layout(engine.runtime(), *operands[i]) : std::nullopt};
  }
  Comparison comparison(std::move(sides), options.ignore);
  Difference difference(engine.runtime(), operands, comparison, prints_records);
  const auto scan = [&](size_t operand, ScanConsumer& consumer) {
    engine.scan(operand, consumer, {.whole_records = true});
  };
  engine.for_each_share([&](Shares& shares) { difference.count(shares, scan); }, prints_records ? "--total" : "");
  const Difference::Counts counts = difference.counts();
  const uint64_t results = counts.removed + counts.added + counts.changed;
  if (options.total) print_counts(counts, engine.emitter().writer(0), as_json, operands[0]->format().terminator);
  if (prints_records && results > 0) difference.print(engine.emitter(), as_json);

  DiffStatistics statistics{engine.summarize("hash"), counts.removed, counts.added, counts.changed, counts.same};
  statistics.results = results;
  if (statistics.skipped > 0)
    statistics.notes.emplace_back("records with no key were compared as those of one empty key");
  for (std::string& note : comparison.notes()) statistics.notes.push_back(std::move(note));
  engine.commit(statistics);
  return statistics;
}

}  // namespace hashcut
