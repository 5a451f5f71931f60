// A program that logs JSON writes the same names in the same order again and again. Once the parser has found one
// record sound, another that differs from it only in its strings, numbers and literals is sound too, and has its values
// in the same places. Checking that takes a few vector steps a value.
//
//     {"id":  17  ,"request":{"ip":  "192.0.2.1"  }}
//     '----' value '--------------'     value     ''    the rest is the shape
#pragma once

#include <hashcut/keys/parts.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace hashcut {

// Whether a padded token is a number, `true`, `false` or `null`.
bool is_json_literal(std::string_view token);

// The part that a string with no escape or a literal stands for.
inline std::string_view json_token_text(std::string_view token) {
  if (token.front() == '"') return token.substr(1, token.size() - 2);
  return token == "null" ? gap_part(Gap::empty) : token;
}

struct JsonShape {
  // Records with more are left to the parser.
  static constexpr size_t most_values = 512;

  struct Pick {
    size_t value;
    std::string_view* column;  // gets that value's text, at the index of its record
  };
  struct Outcome {
    size_t others = 0;  // records that do not have the shape
    bool paid = false;  // it was faster than parsing those that do
  };

  std::string_view model;                // a sound record
  std::vector<std::string_view> values;  // the tokens of its strings, numbers and literals, in order
  std::vector<Pick> picks;               // in the same order

  // Tries the padded records that `indexes` lists, of which there is at most a batch. The indexes of the others move to
  // the front, in the same order, and their picks hold junk. Among them is any with an escape in a picked string.
  Outcome match(const std::string_view* records, std::span<uint16_t> indexes) const;
};

}  // namespace hashcut
