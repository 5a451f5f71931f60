#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
class StringPiece;
}  // namespace re2

namespace hashcut {

// A regular expression. It reads a record as UTF-8 if that is valid, and otherwise byte by byte, so `.` never stops
// short at a byte of another encoding. RE2's caches are locked, so each worker has its own.
class Pattern {
 public:
  // Throws a usage error if the expression is wrong.
  static size_t groups_in(const std::string& expression);
  static bool fits(const std::string& expression, size_t memory);

  Pattern(const std::string& expression, size_t memory);
  Pattern(Pattern&&) noexcept;
  ~Pattern();

  // The text is padded.
  bool finds(std::string_view text);
  // The groups of the first match, or the match itself if there are none. A group that took no part is empty.
  bool capture(std::string_view text, std::span<std::string_view> parts);

 private:
  const re2::RE2& engine_for(std::string_view text);

  bool match(std::string_view text, int groups);

  size_t memory_;
  std::string opening_;  // plain text that every match starts with
  std::unique_ptr<re2::RE2> for_utf8_, for_bytes_;
  std::unique_ptr<re2::StringPiece[]> groups_;
};

}  // namespace hashcut
