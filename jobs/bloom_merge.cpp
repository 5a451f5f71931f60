// The jobs that read whole filters and no keys. Any layout goes through a small buffer.
#include <fmt/format.h>
#include <hashcut/jobs/bloom.h>
#include <hashcut/sets/filter_window.h>

#include <algorithm>
#include <deque>

#include "core/base/text.h"
#include "core/filter_file/filter_lock.h"
#include "core/filter_file/filter_reader.h"
#include "core/filter_file/filter_writer.h"
#include "jobs/engine.h"
#include "jobs/stored_filter.h"

namespace hashcut {
namespace {

constexpr size_t piece_size = 512 * kibibyte;
constexpr size_t most_open_filters = 16;

// Combines the filters piece by piece, and returns the fill of the result.
FilterFill combine(std::deque<FilterReader>& filters, bool intersect, Monitor& monitor,
                   const std::function<void(std::span<const char>)>& take) {
  const FilterShape shape = filters[0].header().shape;
  const Buffer result(piece_size), other(piece_size);
  FilterFill fill;
  monitor.begin_phase("reading", shape.bytes());
  for (uint64_t first = 0; first < shape.bytes(); first += piece_size) {
    const size_t size = filters[0].read({result.data(), piece_size});
    FilterWindow window(shape, first, {result.data(), size});
    for (size_t i = 1; i < filters.size(); ++i) {
      filters[i].read({other.data(), size});
      intersect ? window.intersect({other.data(), size}) : window.unite({other.data(), size});
    }
    fill += window.fill();
    take(window.bytes());
    monitor.advance(size);
  }
  return fill;
}

// The header for the result: the tightest promise that either filter makes.
FilterHeader common_header(FilterHeader first, const FilterHeader& other, const std::string& first_path,
                           const std::string& path) {
  if (other.shape != first.shape) {
    throw Error(fmt::format("{} and {} differ in shape; build them with one --capacity, --fpr and layout",
                            printable(first_path), printable(path)));
  }
  if (other.keys != first.keys) {
    throw Error(fmt::format("{} and {} were built with different key options; build them with the same",
                            printable(first_path), printable(path)));
  }
  return other.fpr < first.fpr ? other : first;
}

}  // namespace

Statistics bloom_merge(const BloomMergeOptions& options) {
  if (options.inputs.empty()) throw usage_error("merge needs the filters to merge");
  // A filter that is changed in place keeps whatever name it has.
  if (std::ranges::none_of(options.inputs, [&](const auto& input) { return is_same_file(input, options.filter); })) {
    check_output_name(options.filter);
  }
  check_writable(options.filter);
  Engine engine(options.resources);
  engine.start({}, Engine::Results::keys);
  Monitor& monitor = engine.runtime().monitor;
  const FilterLock lock(options.filter, FilterLock::Purpose::replace, options.resources.cancel);
  std::deque<FilterReader> filters;
  FilterHeader header = filters.emplace_back(options.inputs[0], options.resources.temp_dir).header();
  File partial;
  for (size_t i = 1; i < options.inputs.size(); ++i) {
    // Too many to keep open are merged into an unnamed file first.
    if (filters.size() == most_open_filters) {
      monitor.temp.take(header.file_bytes());
      File merged = File::temporary(options.resources.temp_dir);
      FilterWriter writer(merged.descriptor_path(), header);
      combine(filters, options.intersect, monitor, [&](std::span<const char> piece) { writer.append(piece); });
      writer.commit();
      monitor.temp.written += header.file_bytes();
      if (partial.is_open()) monitor.temp.give_back(header.file_bytes());
      filters.clear();
      partial = std::move(merged);
      filters.emplace_back(partial.descriptor_path());
    }
    const FilterReader& next = filters.emplace_back(options.inputs[i], options.resources.temp_dir);
    header = common_header(header, next.header(), options.inputs[0], options.inputs[i]);
  }

  FilterWriter writer(options.filter, header);
  const FilterFill fill =
      combine(filters, options.intersect, monitor, [&](std::span<const char> piece) { writer.append(piece); });
  if (!options.overfill) check_not_overfull(header, fill, options.filter);
  writer.flush();
  Statistics statistics = engine.summarize("bloom");
  statistics.results = header.shape.estimated_keys(fill);
  engine.commit(statistics, [&] { writer.commit(); });
  return statistics;
}

FilterInfo bloom_info(const std::string& filter, const Resources& resources) {
  Monitor monitor(resources);
  std::deque<FilterReader> only;
  const FilterHeader header = only.emplace_back(filter, resources.temp_dir).header();
  const FilterFill fill = combine(only, false, monitor, [](std::span<const char>) {});
  const FilterShape& shape = header.shape;
  return {FilterHeader::version,
          shape.layout,
          header.file_bytes(),
          shape.cells,
          shape.hashes,
          header.capacity,
          header.fpr,
          header.keys,
          shape.estimated_keys(fill),
          shape.current_fpr(fill)};
}

}  // namespace hashcut
