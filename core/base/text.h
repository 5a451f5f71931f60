// Turning users' bytes into text that is safe to show.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace hashcut {

// The length of the UTF-8 character that starts `text`, or 0 if it is not a valid one.
size_t utf8_length(std::string_view text);

// `text` with control characters and bytes that are not UTF-8 written as `\t`, `\n`, `\r` or `\xNN`.
std::string printable(std::string_view text);

// The start of `text`, printable and in quotes, for a message.
std::string excerpt(std::string_view text);

// How many slips of the finger turn `typed` into `name`, case aside; nothing if they are too many for a misspelling.
std::optional<size_t> slips_between(std::string_view typed, std::string_view name);

// Calls `work`, and puts "NAME: " in front of the message of an Error that it throws, unless `name` is empty.
void with_name(std::string_view name, const std::function<void()>& work);

// "980 B", "1.5 MiB".
std::string format_size(uint64_t bytes);

}  // namespace hashcut
