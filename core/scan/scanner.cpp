#include "core/scan/scanner.h"

#include <fmt/format.h>

#include <tuple>

#include "core/base/text.h"
#include "core/scan/pass.h"

namespace hashcut {

Scanner::Scanner(RecordFormat format, const std::vector<std::string>& paths, uint64_t memory, TempSpace temp)
    : format_(std::move(format)),
      files_(std::make_shared<InputFiles>(paths, format_, memory)),
      temp_(std::move(temp)) {}

Scanner::Scanner(RecordFormat format, const Scanner& other)
    : format_(std::move(format)), files_(other.files_), temp_(other.temp_) {}

void Scanner::add_needs(Needs& needs) const {
  const auto bytes = files_->plain_bytes();
  needs.input_bytes = bytes && needs.input_bytes ? std::optional(std::max(*bytes, *needs.input_bytes)) : std::nullopt;
  needs.files = std::max(needs.files, files_->size());
  needs.fixed += files_->memory();
  needs.decoder = std::max(needs.decoder, files_->usual_decoder_memory());
  needs.known_decoder = std::max(needs.known_decoder, files_->known_decoder_memory());
  needs.json = std::max<size_t>(needs.json, format_.may_be_json());
  uint64_t pattern_memory = 0;
  for (const std::string& expression : format_.expressions()) pattern_memory += Pattern::memory_needed(expression);
  needs.patterns = std::max(needs.patterns, format_.pattern_count());
  needs.pattern_memory = std::max(needs.pattern_memory, pattern_memory);
  needs.parts = std::max(needs.parts, format_.parts.size());
}

bool Scanner::can_return_to_positions() const { return files_->all_regular() && !leaves_gaps_between(*files_); }

unsigned Scanner::position_width() const {
  if (leaves_gaps_between(*files_)) return 8;
  // Cutting JSON into records gives each two more bytes.
  const auto bytes = files_->plain_bytes();
  return bytes ? bytes_to_hold(*bytes * (format_.may_be_json() ? 4 : 1)) : 7;
}

void Scanner::scan(const Plan& plan, Monitor& monitor, Extras extras, ScanConsumer& consumer) {
  const Projection only{format_, extras, consumer};
  Pass pass(*files_, {&only, 1}, plan, monitor, temp_, nullptr);
  monitor.begin_phase("reading", files_->stored_bytes());
  run(pass, plan);
}

void Scanner::scan_in_order(const Plan& plan, Monitor& monitor, Extras extras, OrderedConsumer& consumer) {
  const Projection only{format_, extras, consumer};
  Pass pass(*files_, {&only, 1}, plan, monitor, temp_, &consumer);
  monitor.begin_phase(tally_ ? "picking" : "reading", files_->stored_bytes());
  run(pass, plan);
}

void Scanner::run(Pass& pass, const Plan& plan) {
  try {
    pass.run();
  } catch (const Pass::Failure& failure) {
    explain(failure.file, failure.error, plan);
  }
  take_in(pass, 0);
}

void Scanner::scan_together(const Plan& plan, Monitor& monitor, std::span<const Member> members) {
  std::vector<Projection> projections;
  for (const Member& member : members) projections.push_back({member.scanner.format_, member.extras, member.consumer});
  const Scanner& first = members[0].scanner;
  Pass pass(first.files(), projections, plan, monitor, first.temp_, nullptr);
  monitor.begin_phase("reading", first.files().stored_bytes());
  try {
    pass.run();
  } catch (const Pass::Failure& failure) {
    const Member& member = members[failure.projection.value_or(0)];
    with_name(failure.projection ? member.name : "",
              [&] { member.scanner.explain(failure.file, failure.error, plan); });
  }
  for (size_t i = 0; i < members.size(); ++i) with_name(members[i].name, [&] { members[i].scanner.take_in(pass, i); });
}

void Scanner::take_in(const Pass& pass, size_t projection) {
  ++passes_;
  const Tally tally = pass.tally(projection);
  if (!tally_) {
    tally_ = tally;
    bytes_ = pass.bytes();
    files_->turn_to_copies();
    review_parts();
    review_records();
  } else if (std::tuple(tally.records, tally.skipped, pass.bytes()) !=
             std::tuple(tally_->records, tally_->skipped, bytes_)) {
    throw Error(fmt::format("{} changed between two readings; run the job again", files_->name()));
  }
}

void Scanner::explain(size_t file, const std::exception_ptr& failure, const Plan& plan) const {
  try {
    std::rethrow_exception(failure);
  } catch (const RecordError& error) {
    throw Error(fmt::format("{}: {}", describe(file, error.place), error.message));
  } catch (const TooLong& error) {
    const std::string advice =
        budget_advice(plan.needs, [&](const Plan& other) { return other.*error.limit >= error.size; });
    const bool may_wrap_records = format_.is(Selector::Kind::json) && format_.records.json_records.empty();
    throw Error(
        fmt::format("{}: {} is longer than the {} that this budget allows; {}use {}{}", describe(file, error.place),
                    error.what, format_size(plan.*error.limit),
                    may_wrap_records ? "if it holds the records, give their array's path with --records, or else " : "",
                    advice, error.size == 0 ? " or more" : ""));
  } catch (const NeedsMemory& error) {
    const auto is_enough = [&](const Plan& other) { return other.codec_memory >= error.bytes; };
    throw Error(fmt::format("{}; use {}", error.what(), budget_advice(plan.needs, is_enough)));
  }
}

// A condition on a part that is not there keeps every record, or none.
void Scanner::review_parts() {
  for (size_t i = 0; i < format_.parts.size() && tally_->parsed > 0; ++i) {
    const PartSearch& search = tally_->parts[i];
    const bool is_condition = i >= format_.key_parts && i < format_.key_parts + format_.records.where.size();
    if (search.found || (!is_condition && (format_.records.slice || tally_->skipped == 0 ||
                                           (search.nearest.empty() && tally_->skipped < tally_->records))))
      continue;
    const std::optional<int> field = format_.parts[i].field;
    const std::string lack = fmt::format("no record of {} has {}{}", files_->name(), field ? "a field " : "",
                                         excerpt(field ? std::to_string(*field) : format_.parts[i].name));
    if (!search.nearest.empty()) throw Error(fmt::format("{}; did you mean {}?", lack, excerpt(search.nearest)));
    if (is_condition) {
      const char* const but =
          format_.may_be_json() && !field ? " (of an array or an object, name a member, as in a.0)" : "";
      notes_.push_back(lack + ", so its condition takes it as empty" + but);
    }
  }
}

void Scanner::review_records() {
  const Tally& tally = *tally_;
  if (const auto& skipped = tally.first_skipped) {
    const std::string first = fmt::format("{} ({})", describe(skipped->file, skipped->place), skipped->text);
    // A share may happen to hold only such records.
    if (tally.skipped == tally.records && !format_.records.slice) {
      const bool may_wrap_records = format_.is(Selector::Kind::json) && format_.records.json_records.empty();
      throw Error(fmt::format("no record of {} has a key, starting with {}; check the selector and the key type{}",
                              files_->name(), first,
                              may_wrap_records ? ", or give the path of an array of records with --records" : ""));
    }
    notes_.push_back(fmt::format("skipped {} record{} with no key; the first is {}", tally.skipped,
                                 tally.skipped == 1 ? "" : "s", first));
  } else if (files_->size() == 0) {
    notes_.push_back(fmt::format("there are no files in {}", files_->name()));
  } else if (tally.records > 0 && tally.ruled_out + tally.unmatched == tally.records && !format_.list) {
    const auto& first = tally.first_ruled_out;
    notes_.push_back(
        fmt::format("every record of {} was ruled out by a pattern or a condition{}", files_->name(),
                    first ? fmt::format(", such as {} ({})", describe(first->file, first->place), first->text) : ""));
  }
}

// FILE:LINE
std::string Scanner::describe(size_t file, Place place) const {
  if (place.line == 0) {
    const File plain = files()[file].open();
    const Buffer buffer(128 * kibibyte);
    place.line = 1;
    for (uint64_t offset = 0; offset < place.offset; offset += buffer.size()) {
      const size_t size =
          plain.read_at(buffer.data(), std::min<uint64_t>(buffer.size(), place.offset - offset), offset);
      place.line += count_bytes({buffer.data(), size}, format_.terminator);
    }
  }
  return fmt::format("{}{}:{}", files()[file].name(), place.member ? *place.member : "", place.line);
}

void Scanner::report(Statistics& statistics) const {
  if (!tally_) return;
  statistics.records += tally_->records;
  statistics.skipped += tally_->skipped;
  if (!format_.list) statistics.dropped += tally_->ruled_out + tally_->unmatched;
  statistics.input_bytes += bytes_;
  statistics.passes = std::max(statistics.passes, passes_);
  statistics.notes.insert(statistics.notes.end(), notes_.begin(), notes_.end());
}

}  // namespace hashcut
