// A record of a format with parts has four: a serial number, a tag (KEEP or DROP), a weight, and last the key.
#include "tests/support/sample_files.h"

#include <fmt/format.h>

#include <algorithm>

namespace hashcut::test {

namespace {

using Kind = Selector::Kind;

bool has_parts(Format format) { return format >= Format::fields && format <= Format::json; }
bool has_tag(Format format) { return format >= Format::fields && format <= Format::access_log; }

Selector selector_for(Format format, Random& random) {
  if (format == Format::csv || format == Format::w3c) return {Kind::columns, {"key"}};
  if (format == Format::json) return {Kind::json, {"in.key"}};
  if (format == Format::regex) return {Kind::regex, {"key=<([^>]+)>"}};
  if (format == Format::delimited) return {Kind::fields, {random.pick({"4", "-1"})}};
  return has_parts(format) ? Selector{Kind::fields, {"4"}} : Selector{};
}

std::vector<std::string> odd_letters_of(Format format, const Job& job) {
  const std::string nul(1, '\0');
  if (format == Format::lines || format == Format::raw) return {" ", "\t", "\xff", "\x80", nul, "\"", ",", "#"};
  if (format == Format::nul) return {" ", "\n", "\xff"};
  if (format == Format::csv || format == Format::json) {
    return {" ", ",", ";", "\"", "\\", "é", job.filters() ? "|" : "\n"};  // a list has one key a line
  }
  if (format == Format::fields || format == Format::w3c) return {"\xff", ",", "é"};
  return {" ", "\xff", ","};
}

std::string csv_cell(const std::string& text, bool always_quoted) {
  if (!always_quoted && text.find_first_of(",;\t\"\n") == std::string::npos) return text;
  std::string cell = "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

// A record without its ending. An empty `key` is a missing one.
std::string line_of(Format format, uint64_t serial, const char* tag, uint64_t weight, const std::string& key,
                    char separator, Random& random) {
  switch (format) {
    case Format::fields:
      return fmt::format("{}{} {}\t{}  {}", serial % 9 == 1 ? " " : "", serial, tag, weight, key);
    case Format::delimited:
      return fmt::format("{}|{}|{}|{}", serial, tag, weight, key);
    case Format::quoted:
      return fmt::format(R"([{} +0000] {} {} "{}" "a \" b")", serial, tag, weight, key);
    case Format::csv:
      return fmt::format("{1}{0}{2}{0}{3}{0}{4}", separator,
                         serial % 7 == 3 ? fmt::format("\"{}\n\"\",\"", serial) : std::to_string(serial), tag, weight,
                         csv_cell(key, random.one_in(4)));
    case Format::w3c:
      return fmt::format("{} {} {}{}{}", serial, tag, weight, key.empty() ? "" : " ", key);
    case Format::json:
      return fmt::format(R"({{"key":[{}],"tag":"{}", "weight":{},"in":{{"key":{}}}}})", serial, tag, weight,
                         key.empty() ? "null" : json_string(key));
    case Format::regex:
      return fmt::format("{} {} key=<{}> end", serial, tag, key);
    case Format::access_log:
      return key.empty() ? fmt::format("{} restarted", tag)
             : serial % 5 == 0
                 ? fmt::format("Jan 2 10:15:32 sshd[{}]: {} from {} port 22", serial, tag, key)
                 : fmt::format(R"({} - - [02/Jan/2027:10:15:32] "{} /{}" "Chrome/124.0.0.0")", key, tag, serial);
    case Format::counted:
      return fmt::format("{}\t{}", weight, key);
    default:
      return key;
  }
}

uint64_t number_at(uint64_t serial, const Draw& draw, Random& random) {
  if (draw.skew == Draw::Skew::sequential) return draw.first + serial % draw.distinct;
  const uint64_t range = draw.skew == Draw::Skew::flat ? draw.distinct : draw.distinct >> random.below(20);
  return draw.first + random.below(std::max<uint64_t>(range, 1));
}

SampleFile binary_file(Binary binary, Shape shape, const Draw& draw, Random& random) {
  SampleFile file;
  for (uint64_t serial = 0; serial < draw.records; ++serial) {
    const uint64_t bits = number_at(serial, draw, random) * (shape == Shape::dense ? 1 : 0x9e3779b97f4a7c15);
    const __int128 values[] = {0, static_cast<uint32_t>(bits), static_cast<int32_t>(bits), bits,
                               static_cast<int64_t>(bits)};
    file.bytes.append(reinterpret_cast<const char*>(&bits), binary <= Binary::i32 ? 4 : 8);
    const SampleKey key = integer_key(values[static_cast<int>(binary)]);
    file.records.push_back({key.printed + '\n', key, 1, key.printed});
  }
  return file;
}

void start_file(SampleFile& file, Format format, char separator, const std::string& ending, Random& random) {
  if (format != Format::raw && format != Format::nul && random.one_in(8)) file.bytes = "\xef\xbb\xbf";
  if (format == Format::csv) {
    if (random.one_in(8)) file.bytes += "An export" + ending;
    file.bytes += fmt::format("serial{0}tag{0}weight{0}Key{1}", separator, ending);
    file.header = file.bytes;
  } else if (format == Format::w3c) {
    file.header = "#Fields: serial tag weight key" + ending;
    file.bytes += "#Version: 1.0" + ending + file.header;
  }
}

SampleFile text_file(Format format, const Job& job, const KeyMaker& keys, const Draw& draw, Random& random) {
  const bool tidied = format != Format::raw && !job.records.nul_terminated;
  const std::string plain_ending(1, job.records.nul_terminated ? '\0' : '\n');
  const std::string ending = tidied && random.one_in(4) ? "\r\n" : plain_ending;
  const bool whole_records = job.prints_records();
  const char separator = whole_records ? ',' : random.pick({',', ';', '\t'});
  const bool untidy = tidied && random.one_in(2);
  // Nothing says where a record with no key belongs among sorted ones.
  const bool keyless = has_tag(format) && !(job.rows && job.order == Order::key) && random.one_in(2);
  const bool conditions = job.operands[0].match || !job.records.exclude.empty() || !job.records.where.empty();

  SampleFile file;
  start_file(file, format, separator, ending, random);
  for (uint64_t serial = 0; serial < draw.records; ++serial) {
    const uint64_t number = number_at(serial, draw, random);
    const bool has_key = serial == 0 || !keyless || !random.one_in(10);
    const bool dropped = serial > 0 && has_tag(format) && random.one_in(5);
    const uint64_t weight = 1 + (random.one_in(100) ? random.below(1ULL << 40) : random.below(3));
    const char* const tag = dropped ? "DROP" : "KEEP";
    const std::string spelling = has_key ? keys.spelling(number, random) : "";
    std::string row = line_of(format, serial, tag, weight, spelling, separator, random);
    // Of a format with parts, `diff` ignores the serial number.
    std::string value = job.command != Command::diff ? ""
                        : has_parts(format)          ? fmt::format("{} {} {}", tag, weight, spelling)
                                                     : row;
    if (untidy && random.one_in(50)) file.bytes += ending;
    const bool unended = serial + 1 == draw.records && random.one_in(3);
    file.bytes += unended ? row : row + ending;
    if (dropped && conditions) continue;
    row += unended ? plain_ending : ending;
    file.records.push_back({whole_records ? std::move(row) : "",
                            has_key ? std::optional(keys.key(number)) : std::nullopt,
                            job.records.weight || format == Format::counted ? weight : 1, std::move(value)});
  }
  return file;
}

}  // namespace

void choose_reading(Format format, Job& job, Random& random) {
  RecordOptions& records = job.records;
  records.raw = format == Format::raw;
  records.nul_terminated = format == Format::nul;
  records.quoted = format == Format::quoted;
  records.counted = format == Format::counted;
  if (format == Format::delimited) records.delimiter = '|';
  if (format == Format::binary) records.binary = random.pick({Binary::u32, Binary::i32, Binary::u64, Binary::i64});

  const bool named = format >= Format::csv;
  if (has_parts(format) && job.counts() && random.one_in(3)) records.weight = named ? "weight" : "3";
  if (has_parts(format) && job.command == Command::diff) {
    job.ignore = {format == Format::csv ? "serial" : format == Format::json ? "key" : "1"};
  }
  const uint64_t condition = has_tag(format) ? random.below(8) : 0;
  if (condition == 1) records.exclude = {"DROP"};
  if (condition == 2 && has_parts(format)) records.where = {{named ? "tag" : "2", "KEEP", true}};
  if (condition == 3 && has_parts(format)) records.where = {{named ? "tag" : "2", "DROP", false}};
  const Selector selector = selector_for(format, random);
  for (Operand& operand : job.operands) {
    operand.selector = selector;
    if (condition == 4) operand.match = "KE+P";
  }
}

SampleFile sample_file(Format format, const Job& job, Shape shape, const Draw& draw, Random& random) {
  if (format == Format::binary) return binary_file(job.records.binary, shape, draw, random);
  const bool blanks_around = format != Format::fields && format != Format::w3c;
  return text_file(format, job, {job.keys, shape, odd_letters_of(format, job), blanks_around}, draw, random);
}

SampleFile sample_list(Format format, const Job& job, Shape shape, const Draw& draw, Random& random) {
  const KeyMaker keys{job.keys, shape, odd_letters_of(format, job), true};
  return text_file(format == Format::raw || format == Format::nul ? format : Format::lines, job, keys, draw, random);
}

std::string json_string(std::string_view text) {
  std::string string = "\"";
  for (const char letter : text) {
    if (std::string_view("\"\\\n\t").contains(letter)) string += '\\';
    string += letter == '\n' ? 'n' : letter == '\t' ? 't' : letter;
  }
  return string + '"';
}

}  // namespace hashcut::test
