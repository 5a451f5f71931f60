// The checks of parser_checks.h that run whole jobs.
#include <fmt/format.h>
#include <hashcut/jobs/bloom.h>
#include <hashcut/jobs/count.h>
#include <hashcut/jobs/filter.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "core/filter_file/checksum.h"
#include "core/filter_file/filter_header.h"
#include "tests/support/naive_csv.h"
#include "tests/support/parser_checks.h"
#include "tests/support/scratch.h"

namespace hashcut::test {

namespace {

const Scratch& folder() {
  static const Scratch scratch;
  return scratch;
}

const JobOptions small{.resources = {.memory = least_memory, .threads = 1}};

// Without the NULs that are dropped from the start of a line, and with a final line feed.
std::string tidy_text(std::string_view header, std::string_view body) {
  std::string text = fmt::format("{}{}\n", header, body);
  std::erase(text, '\0');
  return text;
}

Operand column_b_of(const std::string& text) {
  return {{folder().write("in", text)}, {Selector::Kind::columns, {"b"}}};
}

}  // namespace

std::string check_csv(std::string_view body) {
  const std::string text = tidy_text("a,b\nx,y\n", body);
  const NaiveCsv csv(text);
  const bool malformed = csv.unclosed || csv.text_after_quote;
  std::map<std::string, uint64_t> expected, actual;
  for (size_t row = 1; row < csv.records.size(); ++row) {
    if (csv.records[row].size() > 1 && !csv.records[row][1].empty()) ++expected[csv.records[row][1]];
  }
  try {
    count({small, column_b_of(text)},
          Output::to_callback([&](const Result& result) { actual[std::string(result.text)] += result.count; }));
    return !malformed && actual == expected ? "" : fmt::format("the cells of {:?}", body);
  } catch (const Error& error) {
    return malformed ? "" : fmt::format("{:?} is refused: {}", body, error.what());
  }
}

// Whatever their quotes, full rows stay apart, and no byte is lost.
std::string check_tsv(std::string_view body) {
  const std::string text = tidy_text("a\tb\nx\ty\n", body);
  std::string actual;
  bool swallows = false;
  const auto squeezed = [](std::string bytes) {
    return std::erase_if(bytes, [](char byte) { return byte == '\n' || byte == '\r'; }), bytes;
  };
  try {
    filter({small, column_b_of(text), "/dev/null", true}, Output::to_callback([&](const Result& result) {
             actual += result.text;
             size_t full_rows = 0;
             std::istringstream lines{std::string(result.text)};
             for (std::string line; std::getline(lines, line);) full_rows += line.contains('\t');
             // Two cells with line breaks may each pass a full row.
             swallows |= full_rows > 1 && std::ranges::count(result.text, '"') < 4;
           }));
  } catch (const Error& error) {
    return fmt::format("{:?} is refused: {}", body, error.what());
  }
  return !swallows && squeezed(actual) == squeezed(text) ? "" : fmt::format("the rows of {:?}", body);
}

// A filter that takes nothing away must give every record back, unless a header lacks the column.
std::string check_w3c(std::string_view body) {
  const std::string text = tidy_text("#Fields: a b\nx y\n", body);
  std::string expected, actual;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty() && line != "\r" && (line[0] != '#' || line.starts_with("#Fields:"))) expected += line + '\n';
  }
  try {
    filter({small, column_b_of(text), "/dev/null", true},
           Output::to_callback([&](const Result& result) { actual += result.text; }));
    return actual == expected ? "" : fmt::format("{:?} comes back as {:?}", text, actual);
  } catch (const Error& error) {
    const bool has_own_header = text.contains("\n#Fields:");
    return has_own_header ? "" : fmt::format("{:?} is refused: {}", body, error.what());
  }
}

std::string check_json_lines(std::string_view body) {
  std::string alike, unlike, indent;
  std::istringstream lines(tidy_text("{\"a\":0,\"b\":{\"c\":0}}\n", body));
  for (std::string line; std::getline(lines, line);) {
    alike += fmt::format(" {}\n", line);
    unlike += fmt::format("{}\t{}\n", indent += ' ', line);
  }
  const auto keys_of = [](const std::string& text, const std::vector<std::string>& paths) {
    std::string keys;
    const Statistics statistics = count(
        {small, {{folder().write("in", text)}, {Selector::Kind::json, paths}}},
        Output::to_callback([&](const Result& result) { keys += fmt::format("{} {};", result.count, result.text); }));
    return std::tuple(keys, statistics.skipped, statistics.notes);
  };
  const bool right = keys_of(alike, {"a"}) == keys_of(unlike, {"a"}) &&
                     keys_of(alike, {"b.c", "a", "b.c"}) == keys_of(unlike, {"b.c", "a", "b.c"});
  return right ? "" : fmt::format("the JSON records {:?}", body);
}

std::string check_filter_file(std::string_view bytes) {
  const std::string path = folder().write("filter", bytes);
  FilterInfo info;
  try {
    info = bloom_info(path, small.resources);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    return message.contains(path) ? "" : fmt::format("the file is not named: {}", message);
  }
  const BloomOptions options{small, path, {{folder().write("key", info.keys.type == KeyType::address ? "::7" : "7")}}};
  bloom_add({options, true});
  return info.bytes == bytes.size() && bloom_query({options}, Output()).results == 1 ? "" : "an added key is absent";
}

std::string check_sealed_filter_file(std::string_view bytes) {
  std::string file = fmt::format("\x89HCBLOOM{}", bytes);
  file.resize(FilterHeader::size - 8);
  file += Checksum(file).bytes();
  try {
    const uint64_t size = std::min(FilterHeader::decode(file, "").shape.bytes(), mebibyte);
    file.resize(file.size() + size, bytes.back());
  } catch (const Error&) {
    file.resize(file.size() + 64);
  }
  return check_filter_file(file + Checksum(file).bytes());
}

}  // namespace hashcut::test
