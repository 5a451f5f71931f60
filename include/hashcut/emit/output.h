// Where a job's results go.
#pragma once

#include <hashcut/base/decimal.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace hashcut {

enum class Order {
  natural,  // counts by count; integers and addresses by key; text and whole records by input
  input,    // by first appearance
  key,      // bytewise for text, by value for a type
  count,    // highest first, ties by key; for `count` alone
  any,
};

struct Result {
  // The key as it is printed, but never quoted or escaped; or a whole record with its line ending.
  // Valid during the callback only.
  std::string_view text;
  uint64_t count = 0;      // `top` and `count` only
  double share = 0;        // `top` and `count` only: a count or a sum over that of all keys
  bool is_header = false;  // a CSV header or `#Fields:` line that comes with whole records
  Decimal measure;         // `top` and `count` only; `count` is its whole part, or 0 if it is negative
};

// A default Output takes no results; Statistics::results still says how many there are.
struct Output {
  enum class Format { plain, json, csv, table };

  // Called in result order, one call at a time, from any of the job's threads. What it throws ends the job.
  static Output to_callback(std::function<void(const Result&)> callback) {
    Output output;
    output.callback = std::move(callback);
    return output;
  }

  // The file appears whole or not at all, and is compressed if its name ends in .gz or .zst.
  static Output to_file(std::string path) {
    Output output;
    output.path = std::move(path);
    return output;
  }

  // The descriptor stays open. Control characters are escaped if it is a terminal.
  static Output to_descriptor(int descriptor) {
    Output output;
    output.descriptor = descriptor;
    return output;
  }

  std::function<void(const Result&)> callback;
  std::string path;
  int descriptor = -1;
  Format format = Format::plain;  // for a file or a descriptor; whole records are always plain
};

}  // namespace hashcut
