// What must hold for each parser on any bytes at all. The property tests and the fuzzers both call these.
// Each returns what is wrong, or nothing.
#pragma once

#include <string>
#include <string_view>

namespace hashcut::test {

// Every syntax and field number, against a splitter that takes one byte at a time.
std::string check_fields(std::string_view record);
// Where lines and CSV records end, against the same.
std::string check_record_ends(std::string_view text);
// Both integer parsers against from_chars, and the way back through keys and printing.
std::string check_integer(std::string_view text);
// All three address parsers against inet_pton, and printing against inet_ntop.
std::string check_address(std::string_view text);
// JSON strings against simdjson, and the way back.
std::string check_json_string(std::string_view text);

// JSON is cut alike in one piece and byte by byte, keeps its line numbers, and a sound array gives its elements.
std::string check_json_cutter(std::string_view text);
// A list's range ascends, and starts within a prefix of an address that the line holds.
std::string check_list_entry(std::string_view line);

// Decimals against arithmetic on their digits, and the way back through printing.
std::string check_decimal(std::string_view text);
// A time needs no text past its end, and is read back as it is printed.
std::string check_time(std::string_view text);
// The first line is an nginx template, by which the others are cut; so they are by each known format. Against a
// splitter that takes one byte at a time.
std::string check_template(std::string_view text);

// These run whole jobs on a file of a header and `body`.
std::string check_csv(std::string_view body);
std::string check_tsv(std::string_view body);
std::string check_w3c(std::string_view body);
// JSON records give the same keys whether or not others have their shape.
std::string check_json_lines(std::string_view body);
// A file is a filter that works, or is refused with an Error.
std::string check_filter_file(std::string_view bytes);
// The same after `bytes` has been made the header fields of a file whose length and checksums are right.
std::string check_sealed_filter_file(std::string_view bytes);

}  // namespace hashcut::test
