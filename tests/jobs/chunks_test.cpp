// Files are read in chunks. Where one ends must make no difference.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <optional>

#include "core/filter_file/filter_header.h"
#include "core/memory/plan.h"
#include "tests/support/parser_checks.h"
#include "tests/support/targets.h"
#include "tests/support/trial.h"

namespace hashcut::test {
namespace {

using namespace std::string_literals;

// Puts the end of a chunk at every offset of `text`, by the length of a filler record between `head` and it.
void expect_at_every_offset(Job job, const std::string& head, const std::string& text, const std::string& expected) {
  const Scratch folder;
  job.resources = {.memory = 32 * mebibyte, .threads = 2};
  job.records.exclude = {"^filler"};
  const size_t chunk = make_plan({.memory = 32 * mebibyte, .threads = 2}).chunk;
  // Streams start their first chunk after the header, and files may plan chunks of half the size.
  for (size_t before = 0; before <= text.size() + head.size(); ++before) {
    const std::string filler = "filler" + std::string(chunk - before - 7, '.') + '\n';
    for (const bool piped : {false, true}) {
      job.operands[0].paths = {folder.write("in", fmt::format("{}{}{}", head, filler, text))};
      std::optional<Pipes> pipes;
      if (piped) pipes.emplace(job);
      run_job(job, Output::to_file(folder.path("out")));
      ASSERT_EQ(difference(folder.read("out"), expected), "") << before << (piped ? " piped" : "");
    }
  }
}

TEST(Chunks, Lines) {
  const std::string text = "a\r\n\r\n\0\0\0b\n\nc\0d\r\na\n\xef\xbb\xbfz"s;
  expect_at_every_offset({.command = Command::count, .operands = {{}}}, "", text,
                         "2\ta\n1\tb\n1\tc\0d\n1\t\xef\xbb\xbfz\n"s);
  expect_at_every_offset({{.rows = true}, Command::once, {{}}}, "", text, "b\nc\0d\r\n\xef\xbb\xbfz\n"s);
}

TEST(Chunks, Csv) {
  const Operand column{.selector = {Selector::Kind::columns, {"b"}}};
  const std::string rows = "\"x\n\"\"\",1\r\n5\",\"2\"\r\n\",\",\"\n\"\n";
  expect_at_every_offset({{.rows = true}, Command::distinct, {column}}, "a,b\n", rows + "z,2", "a,b\n" + rows);
}

TEST(Chunks, W3c) {
  const Operand column{.selector = {Selector::Kind::columns, {"b"}}};
  expect_at_every_offset({.command = Command::count, .operands = {column}}, "#Fields: a b\n",
                         "x 1\r\n#Date: y\r\n#Fields: b a\r\n1 z\r\n2 z", "2\t1\n1\t2\n");
}

TEST(Formats, RandomCsvIsReadAsByANaiveReader) {
  Random random(1);
  for (uint64_t round = 0; round < effort(500, 50'000); ++round) {
    ASSERT_EQ(check_csv(random.text({"a", ",", ",", ",\"b,\n\"", "\"", "\"\"", "\n", "\r\n", "\r", " ", "#"}, 20)), "");
  }
}

TEST(Formats, JsonRecordsOfOneShapeAreReadAsByTheParser) {
  for_each_target([](Random& random) {
    const auto value = [&]() -> std::string {
      if (random.one_in(2))
        return random.pick({"7", "-0.5e+3", "1234567890", "null", "true", "null", "7", "07", "nul", "[]"});
      const std::string plain = random.text({"a", "é", ",", "}", "a long run of plain words "}, 6);
      const char* odd = random.pick({"\\n", "\\\"", "\\\\", "\\u00e9", "\\x", "\\", "\"", "\t", "\xc3", "\\é"});
      return '"' + plain + (random.one_in(4) ? odd : "") + '"';
    };
    for (uint64_t round = 0; round < effort(12, 2000); ++round) {
      std::string body;
      for (int line = 0; line < 300; ++line) {
        std::string record = round % 2 == 0 || random.one_in(2)
                                 ? fmt::format(R"({{"a":{},"z":{},"b":{{"c":{}}}}})", value(), value(), value())
                                 : fmt::format(R"({{"b": {{"c": {} }}, "a rather long name": [{}], "a": {}}} )",
                                               value(), value(), value());
        if (random.one_in(8)) record.resize(random.below(record.size()) + 1);
        if (random.one_in(8))
          record[random.below(record.size())] = random.pick({'"', 'a', ' ', ',', '}', '\r', '\x01'});
        body += record + random.pick({"\n", "\n", "\n", "\r\n", "}\n"});
      }
      ASSERT_EQ(check_json_lines(body), "");
    }
  });
}

TEST(Formats, AJsonRecordIsJudgedAloneWhateverStandsBesideIt) {
  for (const auto& [one, other] :
       {std::pair(R"({"a":1,"b":"\ud800"})", R"({"a":2,"b":"x"})"), std::pair("{\"a\":\"x\"\x01}", "{\"a\":1\x01}")}) {
    EXPECT_EQ(check_json_lines(fmt::format("{0}\n{1}\n", one, other)), "");
    EXPECT_EQ(check_json_lines(fmt::format("{1}\n{0}\n", one, other)), "");
  }
}

TEST(Formats, RandomW3cLogsLoseNoRecord) {
  Random random(1);
  for (uint64_t round = 0; round < effort(500, 50'000); ++round) {
    ASSERT_EQ(check_w3c(random.text({"a", "b", " ", "\t", "\"", "\n", "\r\n", "#", "\n#Fields: b ", "\n#Fields:"}, 20)),
              "");
  }
}

TEST(Formats, AFilterHeaderWithAnyOneFieldChangedWorksOrIsRefused) {
  Random random(1);
  for (uint64_t round = 0; round < effort(300, 30'000); ++round) {
    const FilterLayout layout = random.pick({FilterLayout::blocked, FilterLayout::classic, FilterLayout::counting});
    std::string fields = FilterHeader{FilterShape::for_bits_per_key(layout, 100, 10), 100}.encode().substr(8);
    fields[random.below(32)] = static_cast<char>(random.next() >> (56 + random.below(8)));
    ASSERT_EQ(check_sealed_filter_file(fields), "") << round;
  }
}

TEST(Chunks, TabSeparated) {
  const Operand column{.selector = {Selector::Kind::columns, {"b"}}};
  expect_at_every_offset({.command = Command::count, .operands = {column}}, "a\tb\n",
                         "\"5\t1\nx\t2\n6\"\t2\r\n\"y\n\"\"\"\t\"1\"\r\n\"z\t1", "3\t1\n2\t2\n");
}

// Each range guesses wrongly that its first line starts a record.
TEST(Chunks, CsvCellsThatAreLongerThanAChunk) {
  const Scratch folder;
  std::string text = "a,b\n", cell;
  for (int line = 0; line < 90'000; ++line) cell += "x,wrong\n";
  for (size_t row = 0; row < 40; ++row) text += fmt::format("\"{}\",{}\n", cell.substr(0, row * row * 450), row % 2);
  Job job{{{.resources = {.memory = 32 * mebibyte, .threads = 2}}},
          Command::count,
          {{{folder.write("in", text)}, {Selector::Kind::columns, {"b"}}}}};
  run_job(job, Output::to_file(folder.path("out")));
  EXPECT_EQ(folder.read("out"), "20\t0\n20\t1\n");
}

TEST(Formats, RandomQuotesInTabSeparatedFilesSwallowNoRow) {
  Random random(1);
  for (uint64_t round = 0; round < effort(500, 50'000); ++round) {
    ASSERT_EQ(check_tsv(random.text({"a", "\t", "\t", "\"", "\"", "\"\"", "\n", "\n", "\r\n"}, 20)), "");
  }
}

}  // namespace
}  // namespace hashcut::test
