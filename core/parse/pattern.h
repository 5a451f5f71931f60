// Regular expressions, by RE2.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hashcut {

// It reads text as UTF-8, in which each stray byte is one character that belongs to no script. An expression that is
// not UTF-8 itself reads bytes. RE2's caches are locked, so each worker has its own.
class Pattern {
 public:
  // One for each group, empty if it has none. Throws a usage error if the expression is wrong.
  static std::vector<std::string> group_names(const std::string& expression);
  // What one Pattern takes to run at full speed, for Needs::pattern_memory.
  static uint64_t memory_needed(const std::string& expression);
  static bool fits(const std::string& expression, size_t memory) { return memory_needed(expression) <= memory; }

  // It may take `memory` more than it needs. Text with stray bytes is copied meanwhile, to at most twice its size.
  Pattern(const std::string& expression, size_t memory);
  Pattern(Pattern&&) noexcept;
  ~Pattern();

  // The text is padded.
  bool finds(std::string_view text);
  // The groups of the first match, or the match itself if there are none. A group that took no part is empty.
  bool capture(std::string_view text, std::span<std::string_view> parts);

 private:
  struct Compiled;

  bool match(std::string_view text, int groups);
  bool search(std::string_view text, size_t start, int groups);
  bool search_mended(std::string_view text, int groups);

  std::string opening_;  // plain text that every match starts with
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace hashcut
