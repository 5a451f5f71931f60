// The checks of parser_checks.h that call core/keys directly.
#include <arpa/inet.h>
#include <fmt/format.h>
#include <hashcut/base/error.h>
#include <simdjson.h>

#include <charconv>
#include <vector>

#include "core/keys/fields.h"
#include "core/keys/lines.h"
#include "core/keys/list_entry.h"
#include "core/keys/parts.h"
#include "core/keys/print.h"
#include "core/keys/quoting.h"
#include "core/parse/json_cutter.h"
#include "tests/support/naive_csv.h"
#include "tests/support/parser_checks.h"

namespace hashcut::test {

namespace {

using Kind = FieldSyntax::Kind;

// Exactly the padding that the kernels are promised, filled with bytes that would change the answer if they counted.
class Padded {
 public:
  Padded(std::string_view text, std::string_view filling) : bytes_(text.size() + 2 * key_padding) {
    for (size_t i = 0; i < bytes_.size(); ++i) bytes_[i] = filling[i % filling.size()];
    text.copy(&bytes_[key_padding], text.size());
  }
  std::string_view text() const { return {&bytes_[key_padding], bytes_.size() - 2 * key_padding}; }

 private:
  std::vector<char> bytes_;
};

std::vector<std::string> naive_words(std::string_view record, bool brackets) {
  std::vector<std::string> words;
  const auto blank = [&](size_t at) { return record[at] == ' ' || record[at] == '\t'; };
  for (size_t at = 0; at < record.size(); ++at) {
    if (blank(at)) continue;
    std::string& word = words.emplace_back();
    const char closer = !brackets ? '\0' : record[at] == '"' ? '"' : record[at] == '[' ? ']' : '\0';
    for (bool escaped = false; closer != 0 && ++at < record.size() && (escaped || record[at] != closer);) {
      escaped = !escaped && closer == '"' && record[at] == '\\';
      word += record[at];
    }
    for (; at < record.size() && !blank(at); ++at) word.append(closer == 0 ? 1 : 0, record[at]);
  }
  return words;
}

std::optional<std::vector<std::string>> naive_fields(std::string_view record, Kind kind) {
  if (kind == Kind::blanks || kind == Kind::bracketed) return naive_words(record, kind == Kind::bracketed);
  if (kind == Kind::csv) {
    const NaiveCsv csv(record);
    if (csv.unclosed || csv.text_after_quote) return std::nullopt;  // refused before fields are taken
    return csv.records[0];
  }
  std::vector<std::string> fields(1);
  for (const char byte : record) byte == ',' ? void(fields.emplace_back()) : fields.back().push_back(byte);
  return fields;
}

std::optional<__int128> naive_integer(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos) return std::nullopt;
  text = text.substr(first, text.find_last_not_of(" \t") + 1 - first);
  const auto whole = [&](auto value) -> std::optional<__int128> {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? std::optional<__int128>(value) : std::nullopt;
  };
  if (text[0] == '-') return whole(int64_t{0});
  text.remove_prefix(text[0] == '+' ? 1 : 0);
  return whole(uint64_t{0});
}

std::optional<Address> system_address(std::string text) {
  if (!text.contains(':') && text.contains('.')) text.insert(0, "::ffff:");
  unsigned char bytes[16];
  if (text.contains('\0') || inet_pton(AF_INET6, text.c_str(), bytes) != 1) return std::nullopt;
  Address address;
  for (const unsigned char byte : bytes) address.bits = address.bits << 8 | byte;
  return address;
}

// inet_pton refuses leading zeros in a dotted quad.
std::string without_leading_zeros(std::string text) {
  if (!text.contains('.')) return text;
  for (size_t at = text.rfind(':') + 1; at < text.size(); at = std::min(text.find('.', at), text.size()) + 1) {
    if (std::min(text.find('.', at), text.size()) - at > 3) break;
    while (text[at] == '0' && is_digit(text[at + 1])) text.erase(at, 1);
  }
  return text;
}

std::string check_printing(Address address) {
  char key[longest_typed_key + key_padding], text[longest_printed_key + key_padding], theirs[INET6_ADDRSTRLEN];
  const Bytes bytes = put_key(key, address);
  const std::string_view ours = between(text, print_key(text, bytes, {KeyType::address}));
  inet_ntop(address.is_v4() ? AF_INET : AF_INET6, bytes.data() + 1, theirs, sizeof theirs);
  const bool compatible_form = address.bits >> 32 == 0;  // which inet_ntop still writes with dots
  const bool right = system_address(std::string(ours)) == address && (ours == theirs || compatible_form);
  return right ? "" : fmt::format("{} is printed as {}", theirs, ours);
}

}  // namespace

std::string check_fields(std::string_view record) {
  record = record.substr(0, record.find('\n'));
  const Padded padded(record, "x,\" ]");
  const std::string_view text = padded.text();
  std::string room;
  for (const Kind kind : {Kind::blanks, Kind::bracketed, Kind::separated, Kind::csv}) {
    const auto expected = naive_fields(record, kind);
    const int count = expected ? static_cast<int>(expected->size()) : 2;
    for (int number = -count - 1; number <= count + 1; ++number) {
      std::string_view field;
      select_fields({&text, 1}, {kind, ','}, number, &field);
      if (number == 0 || !expected) continue;
      if (kind == Kind::csv) field = unquote_csv(field, [&](size_t size) { return room.assign(size, 0).data(); });
      const int index = number > 0 ? number - 1 : count + number;
      const bool absent = index < 0 || index >= count;
      if (is_gap(field, Gap::absent) != absent || (!absent && field != (*expected)[index])) {
        return fmt::format("field {} in syntax {} of {:?} is {:?}", number, static_cast<int>(kind), record, field);
      }
    }
  }
  return {};
}

std::string check_record_ends(std::string_view text) {
  const Padded padded(text, text.ends_with('\r') ? "x\"," : "\n\",");
  bool untidy_passed = false;
  const auto ends_of = [&](RecordEnds& walk) {
    std::vector<size_t> all;
    uint32_t ends[batch_capacity];
    while (const size_t count = walk.next(padded.text(), ends)) {
      all.insert(all.end(), ends, ends + count);
      for (size_t i = 0; walk.all_tidy && i < count; ++i) {
        untidy_passed |= text.substr(0, ends[i]).ends_with('\r') || (i > 0 && uint8_t(text[ends[i - 1] + 1]) < '$');
      }
    }
    return all;
  };
  std::vector<size_t> line_ends;
  for (size_t at = 0; (at = text.find('\n', at)) != std::string_view::npos; ++at) line_ends.push_back(at);
  RecordEnds lines;
  if (ends_of(lines) != line_ends || untidy_passed || count_bytes(padded.text(), '\n') != line_ends.size()) {
    return fmt::format("the lines of {:?}", text);
  }
  for (const std::string& wanted :
       {std::string(text.substr(text.size() / 2, 3)), std::string(text.substr(text.size() * 2 / 3)) + '\n'}) {
    if (!wanted.empty() && find_text(padded.text(), wanted) != text.find(wanted)) {
      return fmt::format("finding {:?} in {:?}", wanted, text);
    }
  }
  const NaiveCsv csv(text);
  RecordEnds rows{.csv_separator = ','};
  const bool right = ends_of(rows) == csv.ends && rows.text_after_quote == csv.text_after_quote &&
                     (rows.quotes.inside != 0) == csv.unclosed;
  return right ? "" : fmt::format("the CSV records of {:?}", text);
}

std::string check_integer(std::string_view text) {
  const std::optional<__int128> expected = naive_integer(text);
  const Integer wanted{static_cast<uint64_t>(expected.value_or(0)), expected.value_or(0) < 0};
  if (parse_integer(text) != (expected ? std::optional(wanted) : std::nullopt))
    return fmt::format("parsing {:?}", text);

  const Padded padded(text, text.size() % 2 == 0 ? "7" : "-");
  const Padded neighbour("-7", "7");
  std::vector<std::string_view> batch(1 + text.size() % 11, neighbour.text());
  const size_t place = text.empty() ? 0 : static_cast<uint8_t>(text.back()) % batch.size();
  batch[place] = padded.text();
  uint64_t bits[batch_capacity], forms[batch_capacity];
  const bool all_numbers = parse_integers(batch, bits, forms);
  const bool usual = expected && text == fmt::to_string(*expected) && text.size() < 19;
  const bool read = forms[place] != unusual_integer;
  if (all_numbers != (read && is_number(wanted)) ||
      (read ? !expected || wanted != Integer{bits[place], forms[place] == negative_integer} : usual)) {
    return fmt::format("parsing {:?} in a batch", text);
  }
  if (!expected) return {};

  char key[longest_typed_key + key_padding], printed[longest_printed_key + key_padding];
  if (is_number(wanted) != (*expected >= INT32_MIN && *expected <= UINT32_MAX))
    return fmt::format("the lane of {}", text);
  const Bytes bytes = is_number(wanted) ? put_key(key, number_of(wanted), KeyType::integer) : put_key(key, wanted);
  const std::string_view back = between(printed, print_key(printed, bytes, {KeyType::integer}));
  return back == fmt::to_string(*expected) ? "" : fmt::format("{} is printed as {}", text, back);
}

std::string check_address(std::string_view text) {
  const auto meaning = [](std::string_view part) { return system_address(without_leading_zeros(std::string(part))); };
  const std::optional<Address> whole = meaning(text);
  const std::optional<Network> network = parse_network(text);
  if (!text.contains('/') && whole != (network ? std::optional(network->first) : std::nullopt)) {
    return fmt::format("parsing {:?} as a network", text);
  }
  const std::optional<FoundAddress> first = find_address(text);
  if (whole && text != "::" && (!first || first->address != *whole)) return fmt::format("{:?} is not found", text);
  for (auto found = first; found; found = find_address(text, found->end)) {
    if (meaning(text.substr(found->begin, found->end - found->begin)) != found->address) {
      return fmt::format("bytes {} to {} of {:?} are misread", found->begin, found->end, text);
    }
    if (std::string mistake = check_printing(found->address); !mistake.empty()) return mistake;
  }

  const Padded padded(text, text.size() % 2 == 0 ? "1" : ".1");
  Address grouped;
  const std::string_view groups = text.substr(0, text.find_first_not_of("0123456789abcdefABCDEF:"));
  const std::optional<Address> expected = groups.size() > 2 ? system_address(std::string(groups)) : std::nullopt;
  if (parse_leading_groups(padded.text(), grouped) != (expected ? groups.size() : 0) ||
      (expected && grouped != *expected)) {
    return fmt::format("the groups that start {:?}", text);
  }

  const Padded neighbour("9.9.9.9", " ");
  std::vector<std::string_view> batch(1 + text.size() % 7, neighbour.text());
  batch.back() = padded.text();
  uint32_t quads[batch_capacity], lengths[batch_capacity];
  const bool all_whole = parse_leading_quads(batch, quads, lengths);
  const uint32_t quad = quads[batch.size() - 1], length = lengths[batch.size() - 1];
  const std::string_view run = text.substr(0, text.find_first_not_of("0123456789."));
  const bool right = all_whole == (length != 0 && length == text.size()) &&
                     (length == 0 || (length == run.size() && meaning(run) == Address::from_v4(quad)));
  return right ? "" : fmt::format("the dotted quad that starts {:?}", text);
}

std::string check_json_cutter(std::string_view text) {
  // Each record with the number of its line.
  const auto records_of = [&](const std::string& path, size_t piece_size) {
    std::vector<std::pair<size_t, std::string>> records;
    JsonCutter cutter(path);
    std::string out;
    try {
      for (size_t at = 0; at < text.size(); at += piece_size)
        cutter.cut(Padded(text.substr(at, piece_size), "]\"").text(), out);
      cutter.finish(out);
    } catch (const Error&) {
      return records;
    }
    for (size_t at = 0, end = 0, line = 1; (end = out.find('\0', at)) != std::string::npos; at = end + 1) {
      const std::string record = out.substr(at, end - 1 - at);
      const size_t first = record.find_first_not_of('\n');
      if (first != std::string::npos) records.emplace_back(line + first, record.substr(first));
      line += std::ranges::count(record, '\n');
    }
    return records;
  };
  const auto records = records_of("", 1);
  if (records != records_of("", text.size()) || records_of("a", 1) != records_of("a", text.size())) {
    return fmt::format("cutting {:?} depends on its pieces", text);
  }
  if (!records.empty() && records.back().first > 1 + count_bytes(Padded(text, "x").text(), '\n'))
    return fmt::format("the lines of {:?}", text);
  simdjson::dom::parser whole, single;
  simdjson::dom::array array;
  if (whole.parse(std::string(text)).get(array) != 0 || text.starts_with('\xef')) return {};
  const auto is_element = [&](simdjson::dom::element element, const auto& record) {
    simdjson::dom::element parsed;
    return single.parse(record.second).get(parsed) == 0 && simdjson::minify(parsed) == simdjson::minify(element);
  };
  size_t index = 0;
  for (const simdjson::dom::element element : array) {
    if (index == records.size() || !is_element(element, records[index++]))
      return fmt::format("the elements of {:?}", text);
  }
  return index == records.size() ? "" : fmt::format("more than the elements of {:?}", text);
}

std::string check_list_entry(std::string_view line) {
  const ListEntry entry = parse_list_entry(Padded(line, ".1").text());
  if (entry.kind > ListEntry::Kind::maybe_mask) return {};
  bool holds_one = line.contains("::");
  for (size_t from = 0; from < line.size() && !holds_one; ++from) {
    for (size_t size = 1; size <= std::min<size_t>(line.size() - from, 45); ++size) {
      const auto address = system_address(without_leading_zeros(std::string(line.substr(from, size))));
      holds_one |= address && entry.first.bits <= address->bits && address->bits <= entry.last.bits;
    }
  }
  const auto network = parse_network(line);
  const bool is_network =
      !network || (entry.first == network->first &&
                   entry.last.bits == (network->first.bits | network->first.host_bits(network->prefix)));
  return holds_one && is_network && entry.first.bits <= entry.last.bits ? "" : fmt::format("the entry {:?}", line);
}

std::string check_json_string(std::string_view text) {
  std::string kept, replaced, room(6 * text.size() + 2, 0);
  write_json_string(text, StrayBytes::keep, [&](std::string_view piece) { kept += piece; });
  const bool valid = write_json_string(text, StrayBytes::replace, [&](std::string_view piece) { replaced += piece; });
  simdjson::dom::parser parser;
  std::string_view parsed;
  const bool right = read_json_string(kept, room.data()) == text && parser.parse(replaced).get(parsed) == 0 &&
                     valid == simdjson::validate_utf8(text.data(), text.size()) && valid == (parsed == text);
  const auto unquoted = read_json_string(text, room.data());
  return right && (!unquoted || unquoted->size() + 2 <= text.size()) ? ""
                                                                     : fmt::format("the JSON string for {:?}", text);
}

}  // namespace hashcut::test
