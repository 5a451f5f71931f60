// All lines of a batch go through the first template, as far as the last part that is wanted. Those that do not fit it
// go on to the next.
#include <algorithm>

#include "core/base/rows.h"
#include "core/keys/parts.h"
#include "core/parse/log_format.h"

namespace hashcut {
namespace {

class LogReader : public PartReader {
 public:
  explicit LogReader(Scratch& scratch) : scratch_(scratch) {}

  void read(std::span<const std::string_view> records, const Layout& layout, Column* columns) override {
    if (layout.parts) layout.parts->split(records, columns, scratch_);
  }

 private:
  Scratch& scratch_;
};

}  // namespace

std::vector<LogSplitter::Wanted> parts_in(const LogFormat& log, const RecordFormat& format) {
  std::vector<LogSplitter::Wanted> wanted;
  for (size_t i = 0; i < format.parts.size(); ++i) {
    if (format.parts[i].has_name() && log.has(format.parts[i].name)) wanted.push_back({format.parts[i].name, i});
  }
  return wanted;
}

std::unique_ptr<PartReader> make_log_reader(Scratch& scratch) { return std::make_unique<LogReader>(scratch); }

// The lines that have fitted no template yet. Unions keep the arrays uninitialised.
struct LogSplitter::Batch {
  Batch() {}  // NOLINT(modernize-use-equals-default)

  std::string_view* column_at(size_t column) const { return columns != nullptr ? columns[column].data() : only_part; }
  void put(size_t column, const std::string_view* parts) const {
    std::string_view* const to = column_at(column);
    for (size_t i = 0; i < size; ++i) to[indexes[i]] = parts[i];
  }
  void fill(size_t column, Gap gap) const {
    for (size_t i = 0; i < size; ++i) column_at(column)[indexes[i]] = gap_part(gap);
  }

  std::span<const std::string_view> lines;
  Column* columns = nullptr;
  std::string_view* only_part = nullptr;
  Scratch* scratch = nullptr;
  size_t size = 0;
  uint16_t indexes[batch_capacity];
  const char* starts[batch_capacity];  // of a part that has several steps
  union {
    std::string_view rests[batch_capacity];
  };
  union {
    std::string_view values[batch_capacity];
  };
  union {
    std::string_view cut[batch_capacity];
  };
};

LogSplitter::LogSplitter(const LogFormat& format, const std::vector<Wanted>& wanted) {
  for (const LogTemplate& model : format.templates) {
    Route& route = routes_.emplace_back(Route{model, {}, model.anchor});
    for (const auto& [name, column] : wanted) {
      const LogTemplate::Part* part = model.find(name);
      route.picks.push_back({part, column});
      if (part != nullptr) route.last_step = std::max(route.last_step, part->last_step);
    }
  }
}

void LogSplitter::split(std::span<const std::string_view> lines, Column* columns, Scratch& scratch) const {
  Batch batch;
  std::tie(batch.lines, batch.columns, batch.scratch) = std::tuple(lines, columns, &scratch);
  split(batch);
}

std::string_view LogSplitter::part_of(std::string_view line) const {
  std::string_view part;
  Batch batch;
  std::tie(batch.lines, batch.only_part) = std::tuple(std::span(&line, 1), &part);
  split(batch);
  return part;
}

void LogSplitter::split(Batch& batch) const {
  batch.size = batch.lines.size();
  std::copy_n(all_indexes.begin(), batch.size, batch.indexes);
  for (const Route& route : routes_) {
    if (batch.size > 0) follow(route, batch);
  }
  for (const Pick& pick : routes_[0].picks) batch.fill(pick.column, Gap::broken);
}

void LogSplitter::follow(const Route& route, Batch& batch) {
  const size_t size = batch.size;
  uint16_t misfits[batch_capacity];
  size_t misfit_count = 0;
  for (size_t i = 0; i < size; ++i) batch.rests[i] = batch.lines[batch.indexes[i]];
  for (size_t step = 0; step <= route.last_step && misfit_count < size; ++step) {
    take_variables(route.model.steps[step], {batch.rests, size}, batch.values);
    for (size_t i = 0; step == route.model.anchor && i < size; ++i) {
      if (is_gap(batch.values[i], Gap::absent)) [[unlikely]]
        misfits[misfit_count++] = batch.indexes[i];
    }
    for (const auto& [part, column] : route.picks) {
      if (part == nullptr && step == 0) batch.fill(column, Gap::absent);
      if (part == nullptr || step < part->first_step || step > part->last_step) continue;
      for (size_t i = 0; step == part->first_step && step < part->last_step && i < size; ++i) {
        batch.starts[i] = batch.values[i].data();
      }
      if (step < part->last_step) continue;
      if (step == part->first_step && part->cuts.empty()) {
        batch.put(column, batch.values);
        continue;
      }
      std::copy_n(batch.values, size, batch.cut);
      for (size_t i = 0; step > part->first_step && i < size; ++i) {
        if (is_there(batch.cut[i])) batch.cut[i] = between(batch.starts[i], batch.cut[i].end());
      }
      for (const LogTemplate::Cut cut : part->cuts) cut({batch.cut, size}, batch.scratch);
      batch.put(column, batch.cut);
    }
  }
  std::copy_n(misfits, batch.size = misfit_count, batch.indexes);
}

}  // namespace hashcut
