#include "core/emit/result_writer.h"

#include <tuple>

#include "core/keys/decimal.h"
#include "core/keys/print.h"
#include "core/keys/split_hash.h"

namespace hashcut {

namespace {

unsigned part_for(Bytes key, const ResultStyle& style, unsigned parts) {
  if (!style.joined || !key.contains("\\\\")) return part_of(key, parts);
  std::string room(key.size(), '\0');
  return part_of(stored_spelling(key, room.data()), parts);
}

}  // namespace

ResultWriter::ResultWriter(Destination& destination, size_t buffer_size)
    : destination_(destination), buffer_(buffer_size), end_(buffer_.data()) {
  append_ = [this](std::string_view bytes) { append(bytes); };
  if (destination_.terminal) {
    append_ = [plain = append_](std::string_view bytes) { write_for_terminal(bytes, plain); };
  }
}

void ResultWriter::end_turn() {
  if (end_ != buffer_.data()) flush();
}

bool ResultWriter::try_to_buffer(const std::function<void()>& write) {
  const auto before = std::tuple(end_, results_, lock_);
  may_flush_ = false;
  try {
    write();
    return may_flush_ = true;
  } catch (const BufferFull&) {
    may_flush_ = true;
    std::tie(end_, results_, lock_) = before;
    return false;
  }
}

void ResultWriter::write_keys(const AnyRows& rows) {
  std::visit([&](const auto& lane) { write_each(lane); }, rows);
}

template <typename Key>
void ResultWriter::write_each(const Rows<Key>& rows) {
  results_ += rows.size;
  if (destination_.discards()) return;
  // A flush in the middle of a result keeps the other writers out until the batch is written.
  std::unique_lock lock(destination_.mutex, std::defer_lock);
  lock_ = &lock;

  const ResultStyle style = destination_.style;
  const bool typed = style.keys.type != KeyType::text;
  const bool plain =
      destination_.file != nullptr && destination_.format == Output::Format::plain && !destination_.terminal;
  size_t done = 0;
  if constexpr (is_fixed_width<Key>) {
    if (plain && !style.counts) {
      if (room() < rows.size * longest_printed_key) flush();
      end_ = print_lines(end_, rows, style.keys, style.terminator);
      done = rows.size;
    }
  }
  char printed[longest_printed_key + 2 * key_padding];
  for (size_t i = done; i < rows.size; ++i) {
    const Key key = rows.keys[i];
    Bytes text;
    if constexpr (!is_fixed_width<Key>) text = key;
    if (style.prints_tuples) {
      style.shape->print(text, tuple_);
      const size_t size = tuple_.size();
      text = {tuple_.append(key_padding, '\0').data(), size};
    }
    const auto measure = [&] { return rows.sums != nullptr ? Decimal::from_billionths(rows.sums[i]) : rows.count(i); };
    if (plain && text.size() + 2 * longest_printed_key <= room() && (typed || !style.quotes(text))) {
      char* to = end_;
      if (style.counts) {
        to = rows.sums != nullptr ? print_decimal(to, measure()) : print_unsigned(to, rows.count(i));
        *to++ = '\t';
      }
      to = typed ? print_key(to, key, style.keys) : put_padded(to, text);
      *to = style.terminator;
      end_ = to + 1;
      continue;
    }
    Bytes hashed;
    if constexpr (is_fixed_width<Key>) {
      hashed = put_key(printed, key, style.keys.type);
    } else {
      hashed = key;
    }
    const unsigned part = destination_.parts == 0 ? 0 : part_for(hashed, style, destination_.parts);
    if (typed) text = between(printed, print_key(printed, key, style.keys));
    write_key(text, style.counts ? measure() : 0, part);
  }
  if (lock.owns_lock()) flush();
  lock_ = nullptr;
}

void ResultWriter::write_key(std::string_view text, Decimal measure, unsigned part) {
  if (destination_.receive) return put_frame({.measure = measure, .part = part}, text);
  using Format = Output::Format;
  const Format format = destination_.format;
  char digits[longest_printed_key + key_padding];
  (format == Format::json ? write_json_line
   : format == Format::csv
       ? write_csv_line
       : write_plain_line)(text, between(digits, print_decimal(digits, measure)), destination_.style, append_);
}

void ResultWriter::write_record(std::string_view record, unsigned part) {
  ++results_;
  if (destination_.file != nullptr && !destination_.terminal && record.size() <= room()) {
    end_ = put_padded(end_, record);
  } else {
    write_whole(record, part, false);
  }
}

void ResultWriter::write_header(std::string_view header) { write_whole(header, 0, true); }

void ResultWriter::write_labelled(std::string_view label, std::string_view record) {
  ++results_;
  if (destination_.file != nullptr && !destination_.terminal && label.size() + record.size() < room()) {
    end_ = put_padded(end_, label);
    *end_ = '\t';
    end_ = put_padded(end_ + 1, record);
    return;
  }
  if (destination_.receive) return put_frame({}, std::string(label).append("\t").append(record));
  if (destination_.file == nullptr) return;
  for (const std::string_view piece : {label, std::string_view("\t"), record}) append_(piece);
}

void ResultWriter::write_whole(std::string_view text, unsigned part, bool is_header) {
  if (destination_.receive) {
    put_frame({.part = part, .is_header = is_header}, text);
  } else if (destination_.file != nullptr) {
    append_(text);
  }
}

void ResultWriter::put_frame(Frame frame, std::string_view text) {
  frame.size = static_cast<uint32_t>(text.size());
  if (sizeof(Frame) + text.size() > room()) flush();
  if (sizeof(Frame) + text.size() > room()) return deliver(frame, text);
  store(end_, frame);
  end_ += sizeof(Frame) + text.copy(end_ + sizeof(Frame), text.size());
}

void ResultWriter::append(std::string_view bytes) {
  for (;; flush()) {
    const size_t copied = bytes.copy(end_, room());
    end_ += copied;
    bytes.remove_prefix(copied);
    if (bytes.empty()) return;
  }
}

void ResultWriter::flush() {
  if (!may_flush_) throw BufferFull{};
  if (lock_ != nullptr && !lock_->owns_lock()) lock_->lock();
  if (!std::exchange(destination_.started, true)) destination_.monitor.rename_phase("writing");
  std::string_view rest = between(buffer_.data(), std::exchange(end_, buffer_.data()));
  if (!destination_.receive)
    return destination_.send([&] {
      if (!destination_.header.empty()) destination_.file->write(std::exchange(destination_.header, {}));
      destination_.file->write(rest);
    });
  while (!rest.empty()) {
    const auto frame = load<Frame>(rest.data());
    deliver(frame, rest.substr(sizeof(Frame), frame.size));
    rest.remove_prefix(sizeof(Frame) + frame.size);
  }
}

void ResultWriter::deliver(Frame frame, std::string_view text) const {
  const Decimal measure = frame.measure;
  const bool has_share = measure != 0 && destination_.total_count > 0;
  const double share = has_share ? measure.approximately() / destination_.total_count : 0;
  const auto count = measure > 0 ? static_cast<uint64_t>(measure.billionths / Decimal::scale) : 0;
  destination_.send([&] { destination_.receive({text, count, share, frame.is_header != 0, measure}, frame.part); });
}

}  // namespace hashcut
