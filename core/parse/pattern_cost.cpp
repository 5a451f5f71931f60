#include "core/parse/pattern_cost.h"

#include <re2/re2.h>

#include <algorithm>
#include <bitset>
#include <cctype>
#include <cstdlib>
#include <string>
#include <vector>

namespace hashcut {
namespace {

// Bytes for each instruction, with room to spare. A DFA must hold its queues, and twenty states of the largest size.
constexpr uint64_t program_bytes = 200, queue_bytes = 48, least_state_bytes = 176;

// A quoted text, a class, an escape, a count of repeats, or else one byte.
const RE2& token_syntax() {
  static const RE2 syntax(R"((?s)\\Q.*?(?:\\E|$)|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|\\[pPx]\{[^}]*\}|\\[pP]?.|)"
                          R"(\{\d+(?:,\d*)?\}|.)",
                          RE2::Latin1);
  return syntax;
}

uint64_t instructions_for(std::string_view token) {
  if (token.starts_with("\\Q")) return token.size();
  if (token.size() == 1) return token == "." ? 12 : static_cast<uint8_t>(token[0]) >= 0x80 ? 2 : 1;
  // `\.` and `\-` are frequent in lists of names.
  if (token.size() == 2 && std::ispunct(static_cast<unsigned char>(token[1])) != 0) return 1;
  RE2::Options options(RE2::Quiet);
  options.set_max_mem(256 * 1024);
  const RE2 alone(std::string(token), options);
  return alone.ok() ? static_cast<uint64_t>(alone.ProgramSize()) : 4 * token.size();
}

uint64_t instructions_in(std::string_view expression) {
  std::vector<uint64_t> open_groups;  // the instructions before each
  uint64_t total = 0;
  uint64_t last = 0;  // of what a count would repeat
  re2::StringPiece found;
  for (size_t at = 0; token_syntax().Match({expression.data(), expression.size()}, at, expression.size(),
                                           RE2::ANCHOR_START, &found, 1);
       at += found.size()) {
    const std::string_view token(found.data(), found.size());
    if (token == "(") {
      open_groups.push_back(total);
    } else if (token == ")" && !open_groups.empty()) {
      total += 2;
      last = total - open_groups.back();
      open_groups.pop_back();
    } else if (token.size() > 1 && token[0] == '{') {
      const char* const most = token.data() + token.find_last_of("{,", token.size() - 3) + 1;
      total += (last + 1) * std::clamp<uint64_t>(std::strtoull(most, nullptr, 10), 1, 1000) - last;
    } else {
      last = instructions_for(token);
      total += last;
    }
  }
  return total;
}

}  // namespace

// The DFA of a list of words has a state for each of their letters. A state has a pointer for each byte value that the
// expression tells apart, and lists the words that are under way. A few expressions, such as `a[ab]{20}c`, have more
// states than any budget holds; but they are short, so RE2 is not much slower without a DFA.
PatternCost cost_of(std::string_view expression) {
  std::bitset<256> bytes;
  for (const char byte : expression) bytes.set(static_cast<uint8_t>(byte));
  const auto words = static_cast<uint64_t>(std::ranges::count(expression, '|'));
  const uint64_t under_way = 3 * words / 2 / std::clamp<uint64_t>(bytes.count(), 2, 16);
  // Unicode's classes and cases tell apart bytes that the expression does not spell.
  const bool unicode = (bytes >> 128).any() || expression.contains("\\p") || expression.contains("\\P");
  const uint64_t state = 96 + 8 * (bytes.count() + (unicode ? 100 : 16)) + 4 * under_way;
  const uint64_t instructions = instructions_in(expression);
  return {instructions * program_bytes,
          instructions * queue_bytes + std::max(instructions * least_state_bytes, expression.size() * state)};
}

}  // namespace hashcut
