#include "core/parse/pattern.h"

#include <fmt/format.h>
#include <hashcut/base/error.h>
#include <re2/re2.h>
#include <simdjson.h>

#include "core/base/text.h"
#include "core/keys/lines.h"
#include "core/keys/parts.h"

namespace hashcut {
namespace {

// Enough to tell a wrong expression from a large one, and little enough for the least budget.
constexpr size_t memory_to_check = 512 * 1024;

std::unique_ptr<RE2> compile(const std::string& expression, size_t memory, RE2::Options::Encoding encoding) {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_max_mem(static_cast<int64_t>(memory));
  options.set_encoding(encoding);
  return std::make_unique<RE2>(expression, options);
}

// An expression that is not UTF-8 itself is meant for bytes.
std::unique_ptr<RE2> compile(const std::string& expression, size_t memory) {
  return compile(expression, memory,
                 simdjson::validate_utf8(expression) ? RE2::Options::EncodingUTF8 : RE2::Options::EncodingLatin1);
}

std::string opening_of(const std::string& expression) {
  if (expression.find('|') != std::string::npos) return {};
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

size_t Pattern::groups_in(const std::string& expression) {
  for (size_t memory = memory_to_check;; memory *= 4) {
    const auto engine = compile(expression, memory);
    if (engine->ok()) return static_cast<size_t>(engine->NumberOfCapturingGroups());
    if (engine->error_code() == RE2::ErrorPatternTooLarge && memory < RE2::Options::kDefaultMaxMem) continue;
    throw usage_error(fmt::format("{} is not a regular expression that RE2 takes: {}", excerpt(expression),
                                  printable(engine->error())));
  }
}

bool Pattern::fits(const std::string& expression, size_t memory) { return compile(expression, memory)->ok(); }

Pattern::Pattern(const std::string& expression, size_t memory)
    : memory_(memory),
      opening_(opening_of(expression)),
      for_utf8_(compile(expression, memory)),
      groups_(std::make_unique<re2::StringPiece[]>(static_cast<size_t>(for_utf8_->NumberOfCapturingGroups()) + 1)) {}

Pattern::Pattern(Pattern&&) noexcept = default;
Pattern::~Pattern() = default;

const RE2& Pattern::engine_for(std::string_view text) {
  if (simdjson::validate_utf8(text)) return *for_utf8_;
  if (!for_bytes_) for_bytes_ = compile(for_utf8_->pattern(), memory_, RE2::Options::EncodingLatin1);
  // An expression that names a character past U+00FF has no reading as bytes.
  return for_bytes_->ok() ? *for_bytes_ : *for_utf8_;
}

// Unanchored, RE2 reads a text three times to find groups. Most expressions start with plain text, which vector code
// finds far faster, and a match that is anchored there takes one reading.
bool Pattern::match(std::string_view text, int groups) {
  const size_t start = opening_.empty() ? 0 : find_text(text, opening_);
  if (start == std::string_view::npos) return false;
  if (groups == 0 && opening_.size() == for_utf8_->pattern().size()) return true;
  const RE2& engine = engine_for(text);
  const auto matches = [&](RE2::Anchor anchor) {
    return engine.Match({text.data(), text.size()}, start, text.size(), anchor, groups_.get(), groups);
  };
  return (groups > 0 && !opening_.empty() && matches(RE2::ANCHOR_START)) || matches(RE2::UNANCHORED);
}

bool Pattern::finds(std::string_view text) { return match(text, 0); }

bool Pattern::capture(std::string_view text, std::span<std::string_view> parts) {
  const int groups = for_utf8_->NumberOfCapturingGroups();
  if (!match(text, groups + 1)) return false;
  for (size_t i = 0; i < parts.size(); ++i) {
    const re2::StringPiece group = groups_[groups == 0 ? 0 : i + 1];
    parts[i] = group.empty() ? gap_part(Gap::empty) : std::string_view(group.data(), group.size());
  }
  return true;
}

}  // namespace hashcut
