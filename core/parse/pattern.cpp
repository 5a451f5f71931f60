#include "core/parse/pattern.h"

#include <fmt/format.h>
#include <hashcut/base/error.h>
#include <hashcut/memory/buffer.h>
#include <re2/re2.h>
#include <simdjson.h>

#include <algorithm>
#include <vector>

#include "core/base/text.h"
#include "core/keys/lines.h"
#include "core/keys/parts.h"
#include "core/parse/pattern_cost.h"

namespace hashcut {
namespace {

// Enough to check an expression, and little enough for the least budget.
constexpr uint64_t memory_to_check = 32 * 1024;
// Past this, RE2 could not number the instructions.
constexpr uint64_t largest_program = uint64_t{1} << 30;
// What a stray byte reads as: a code point of two bytes that Unicode leaves unassigned.
constexpr unsigned stand_in = 0x7fb;
// A longer text is mended in memory that goes back to the kernel.
constexpr size_t short_text = 16 * 1024;

RE2::Options options_for(const std::string& expression, uint64_t memory) {
  RE2::Options options(simdjson::validate_utf8(expression) ? RE2::DefaultOptions : RE2::Latin1);
  options.set_log_errors(false);
  options.set_max_mem(static_cast<int64_t>(memory));
  return options;
}

Error refusal(const std::string& expression, const std::string& cause) {
  return usage_error(
      fmt::format("{} is not a regular expression that RE2 takes: {}", excerpt(expression), printable(cause)));
}

// Whether it has an escape such as `\xe9` or `\351`, which then stands for a stray byte as well as for a character.
bool names_high_bytes(const std::string& expression) {
  static const RE2 escape(R"((?i)(?:^|[^\\])(?:\\\\)*\\(?:x[89a-f]|x\{0*[89a-f][0-9a-f]\}|[23][0-7][0-7]))",
                          RE2::Latin1);
  return RE2::PartialMatch(expression, escape);
}

// `expression` with `\d` for each Unicode class past the first few, since each takes RE2's parser 40 KiB.
std::string lightened(const std::string& expression) {
  static const RE2 piece(R"((?s)(\\[pP](?:\w|\{\^?\w+\}))|(\\?.))", RE2::Latin1);
  std::string light, unicode_class, other;
  re2::StringPiece rest(expression);
  for (int classes = 0; RE2::Consume(&rest, piece, &unicode_class, &other);) {
    light += !unicode_class.empty() && ++classes > 16 ? "\\d" : unicode_class + other;
  }
  return light;
}

// Where in `text` lies what is at `offset` once it is mended.
size_t unmended_offset(std::string_view text, size_t offset) {
  size_t at = 0;
  for (size_t mended = 0; mended < offset;) {
    const size_t length = utf8_length(text.substr(at));
    at += length == 0 ? 1 : std::min(length, offset - mended);
    mended += length == 0 ? 2 : length;
  }
  return at;
}

std::string opening_of(const std::string& expression) {
  if (expression.contains('|')) return {};
  constexpr std::string_view operators = "\\^$.?*+()[]{}";
  size_t size = 0;
  while (size < expression.size() && static_cast<uint8_t>(expression[size]) < 0x80 &&
         operators.find(expression[size]) == std::string_view::npos)
    ++size;
  // A repetition may leave out the last character, even from behind `\Q\E` or a group of flags.
  const std::string_view rest = std::string_view(expression).substr(size);
  const bool last_is_optional = rest.find_first_of("?*{") == 0 || rest.starts_with("\\Q") || rest.starts_with("(?");
  return expression.substr(0, size - (size > 0 && last_is_optional));
}

}  // namespace

struct Pattern::Compiled {
  Compiled(const std::string& expression, uint64_t memory)
      : engine(expression, options_for(expression, memory)),
        strays_are_latin1(names_high_bytes(expression)),
        groups(static_cast<size_t>(engine.NumberOfCapturingGroups()) + 1) {}

  const RE2 engine;
  const bool strays_are_latin1;
  std::vector<re2::StringPiece> groups;
  std::string mended;
};

std::vector<std::string> Pattern::group_names(const std::string& expression) {
  const auto names_in = [](const RE2& compiled) {
    std::vector<std::string> names(static_cast<size_t>(compiled.NumberOfCapturingGroups()));
    for (const auto& [number, name] : compiled.CapturingGroupNames()) names[number - 1] = name;
    return names;
  };
  const RE2::Options options = options_for(expression, memory_to_check);
  const std::string light = lightened(expression);
  const RE2 whole(light, options);
  if (whole.ok()) return names_in(whole);
  if (whole.error_code() == RE2::ErrorPatternTooLarge && cost_of(expression).program <= largest_program) {
    // Repeated no times, it keeps its groups and compiles to nothing. It may end inside a quotation.
    for (const char* end : {"){0}", "\\E){0}"}) {
      const RE2 hollow("(?:" + light + end, options);
      if (hollow.ok()) return names_in(hollow);
    }
  }
  throw refusal(expression, whole.error());
}

// RE2 gives a third of its memory to each of three DFAs, and a Pattern uses two at most.
uint64_t Pattern::memory_needed(const std::string& expression) {
  const PatternCost cost = cost_of(expression);
  return cost.program + 2 * cost.automaton;
}

Pattern::Pattern(const std::string& expression, size_t memory)
    : opening_(opening_of(expression)),
      compiled_(std::make_unique<Compiled>(expression, 3 * (cost_of(expression).automaton + memory / 2))) {
  if (!compiled_->engine.ok()) throw refusal(expression, compiled_->engine.error());
}

Pattern::Pattern(Pattern&&) noexcept = default;
Pattern::~Pattern() = default;

// Unanchored, RE2 reads a text three times to find groups. Most expressions start with plain text, which vector code
// finds far faster, and a match that is anchored there takes one reading.
bool Pattern::match(std::string_view text, int groups) {
  const RE2& engine = compiled_->engine;
  const size_t start = opening_.empty() ? 0 : find_text(text, opening_);
  if (start == std::string_view::npos) return false;
  if (groups == 0 && opening_.size() == engine.pattern().size()) return true;
  const bool readable = engine.options().encoding() == RE2::Options::EncodingLatin1 || simdjson::validate_utf8(text);
  return readable ? search(text, start, groups) : search_mended(text, groups);
}

bool Pattern::search(std::string_view text, size_t start, int groups) {
  const auto matches = [&](RE2::Anchor anchor) {
    return compiled_->engine.Match({text.data(), text.size()}, start, text.size(), anchor, compiled_->groups.data(),
                                   groups);
  };
  return (groups > 0 && !opening_.empty() && matches(RE2::ANCHOR_START)) || matches(RE2::UNANCHORED);
}

// Searches a copy that has a character for each stray byte, and moves the groups back to `text`.
bool Pattern::search_mended(std::string_view text, int groups) {
  const Buffer large = text.size() > short_text ? Buffer(2 * text.size()) : Buffer();
  compiled_->mended.resize(2 * short_text);
  char* const copy = text.size() > short_text ? large.data() : compiled_->mended.data();
  size_t size = 0;
  for (size_t at = 0; at < text.size();) {
    const auto byte = static_cast<uint8_t>(text[at]);
    if (size_t length = byte < 0x80 ? 1 : utf8_length(text.substr(at)); length > 0) {
      for (; length > 0; --length) copy[size++] = text[at++];
      continue;
    }
    const unsigned code = compiled_->strays_are_latin1 ? byte : stand_in;
    copy[size++] = static_cast<char>(0xc0 | code >> 6);
    copy[size++] = static_cast<char>(0x80 | (code & 0x3f));
    ++at;
  }
  if (!search({copy, size}, 0, groups)) return false;
  for (re2::StringPiece& group : std::span(compiled_->groups).first(static_cast<size_t>(groups))) {
    if (group.empty()) continue;
    const auto offset = static_cast<size_t>(group.data() - copy);
    const size_t begin = unmended_offset(text, offset);
    group = {text.data() + begin, unmended_offset(text, offset + group.size()) - begin};
  }
  return true;
}

bool Pattern::finds(std::string_view text) { return match(text, 0); }

bool Pattern::capture(std::string_view text, std::span<std::string_view> parts) {
  const int groups = compiled_->engine.NumberOfCapturingGroups();
  if (!match(text, groups + 1)) return false;
  for (size_t i = 0; i < parts.size(); ++i) {
    const re2::StringPiece group = compiled_->groups[groups == 0 ? 0 : i + 1];
    parts[i] = group.empty() ? gap_part(Gap::empty) : std::string_view(group.data(), group.size());
  }
  return true;
}

}  // namespace hashcut
