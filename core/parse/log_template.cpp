// From the text of a template to its steps, and to the parts that its variables give.
#include <fmt/format.h>
#include <hashcut/base/error.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/keys/decimal.h"
#include "core/keys/parts.h"
#include "core/keys/print.h"
#include "core/keys/time_text.h"
#include "core/parse/log_format.h"

namespace hashcut {
namespace {

using Text = std::string_view;
constexpr size_t none = Text::npos;
constexpr size_t most_variables = 256;

// A request is METHOD URL PROTOCOL. Its URL may hold blanks, its protocol may be missing, and one word is no request.
size_t method_size(Text request) {
  // The first blank of eight bytes, with no branch on where it is.
  constexpr uint64_t ones = 0x0101010101010101;
  const uint64_t others = load<uint64_t>(request.data()) ^ ones * ' ';
  const auto size = static_cast<size_t>(std::countr_zero((others - ones) & ~others & ones << 7)) / 8;
  return size < std::min<size_t>(8, request.size()) ? size : request.find(' ');
}

// With the blank in front.
size_t protocol_size(Text request) {
  const auto starts_at = [&](size_t size) {
    return request.size() > size && std::memcmp(request.data() + request.size() - size, " HTTP/", 6) == 0;
  };
  return starts_at(9) ? 9 : starts_at(7) ? 7 : request.ends_with(" - - ") ? 3 : 0;
}

Text method_of(Text request) {
  const size_t size = method_size(request);
  return size == none ? gap_part(Gap::absent) : request.substr(0, size);
}

Text url_of(Text request) {
  request.remove_suffix(protocol_size(request));
  const size_t size = method_size(request);
  return size == none ? gap_part(Gap::absent) : Text(request.data() + size + 1, request.size() - size - 1);
}

Text protocol_of(Text request) {
  const size_t size = protocol_size(request);
  return size == 0 ? gap_part(Gap::absent) : request.substr(request.size() - size + 1);
}

Text query_of(Text url) { return url.substr(std::min(url.find('?'), url.size() - 1) + 1); }

// The last word, without its port.
Text client_of(Text peer) {
  peer = peer.substr(peer.rfind(' ') + 1);
  peer = peer.substr(0, peer.rfind(':'));
  return peer.starts_with('[') && peer.ends_with(']') ? peer.substr(1, peer.size() - 2) : peer;
}

// An IPv6 address has a port only behind its brackets.
Text without_any_port(Text client) {
  size_t size = client.size();
  while (size > 1 && is_digit(client[size - 1])) --size;
  const bool has_port = client[size - 1] == ':' && (client.front() == '[' || client.find(':') == size - 1);
  return has_port && size > 1 && size < client.size() ? client_of(client) : client;
}

Text program_of(Text tag) { return tag.substr(0, tag.find('[')); }

Text pid_of(Text tag) {
  const size_t open = tag.find('[');
  return open == none ? gap_part(Gap::empty) : tag.substr(open + 1, tag.size() - open - 1 - tag.ends_with(']'));
}

Text leading_time_of(Text prefix) {
  const auto time = parse_leading_time(prefix);
  return time ? prefix.substr(0, time->size) : gap_part(Gap::absent);
}

template <Text (*cut)(Text)>
[[gnu::flatten]] void each(std::span<Text> values, Scratch* /*scratch*/) {
  for (Text& value : values) {
    if (!value.empty()) value = cut(value);
  }
}

void keep_path(std::span<Text> urls, Scratch* /*scratch*/) { keep_before('?', urls); }

// The sum of a value's words, in seconds. Servers write -1 for what did not happen, which makes it `-`.
template <int64_t units_a_second>
void to_seconds(std::span<Text> values, Scratch* scratch) {
  for (Text& value : values) {
    if (value.empty()) continue;
    std::optional<Int128> sum = 0;
    for (Text rest = value; sum && !rest.empty(); rest.remove_prefix(std::min(rest.find(' '), rest.size() - 1) + 1)) {
      const auto number = Decimal::parse(rest.substr(0, rest.find(' ')));
      sum = number && *number >= 0 ? std::optional(*sum + number->billionths / units_a_second) : std::nullopt;
    }
    char* const text = scratch->take(longest_printed_key);
    *text = '-';
    value = between(text, sum ? print_decimal(text, Decimal::from_billionths(*sum)) : text + 1);
  }
}

struct Derivation {
  Text source;
  Text name;
  LogTemplate::Cut cut = nullptr;
};

constexpr Derivation derivations[] = {
    {"_request", "method", each<method_of>},
    {"_request", "url", each<url_of>},
    {"_request", "protocol", each<protocol_of>},
    {"url", "path", keep_path},
    {"url", "query", each<query_of>},
    {"_client", "client", each<without_any_port>},
    {"_peer", "client", each<client_of>},
    {"_milliseconds", "duration", to_seconds<1000>},
    {"_durations", "duration", to_seconds<1>},
    {"_tag", "program", each<program_of>},
    {"_tag", "pid", each<pid_of>},
    {"_prefix", "time", each<leading_time_of>},
    // nginx's variables also go by the names that they have in the known formats.
    {"request", "_request"},
    {"request_method", "method"},
    {"request_uri", "url"},
    {"request_time", "duration"},
    {"remote_addr", "client"},
    {"remote_user", "user"},
    {"time_local", "time"},
    {"time_iso8601", "time"},
    {"msec", "time"},
    {"body_bytes_sent", "bytes"},
    {"http_referer", "referrer"},
    {"http_user_agent", "agent"},
};

// A variable's own name counts before one that is derived.
void add_with_derived(const LogTemplate::Part& part, std::span<const LogTemplate::Part> variables, LogTemplate& to) {
  if (!part.name.starts_with('_') && to.find(part.name) == nullptr) to.parts.push_back(part);
  for (const Derivation& derivation : derivations) {
    if (derivation.source != part.name) continue;
    if (std::ranges::contains(variables, derivation.name, &LogTemplate::Part::name)) continue;
    LogTemplate::Part derived = part;
    derived.name = derivation.name;
    if (derivation.cut != nullptr) derived.cuts.push_back(derivation.cut);
    add_with_derived(derived, variables, to);
  }
}

class TemplateBuilder {
 public:
  // Text in front of the first variable may itself have a prefix, as under syslog.
  explicit TemplateBuilder(Text& text) {
    if (!text.starts_with('$')) add("_", {take_literal(text), true}, 1);
  }

  static std::string take_literal(Text& text) { return take(text, text.find('$')); }
  static std::string take_name(Text& text) {
    const auto is_in_name = [](char byte) { return is_letter(byte) || is_digit(byte) || byte == '_'; };
    return take(text, std::ranges::find_if_not(text, is_in_name) - text.begin());
  }

  void add(std::string name, TemplateStep step, size_t words) {
    variables_.push_back({std::move(name), made_.steps.size(), made_.steps.size() + words - 1});
    for (; words > 1; --words) made_.steps.push_back({" ", false, std::exchange(step.is_number, true)});
    made_.steps.push_back(std::move(step));
  }
  void anchor_at_last() { made_.anchor = made_.steps.size() - 1; }

  LogTemplate finish() {
    for (const LogTemplate::Part& variable : variables_) add_with_derived(variable, variables_, made_);
    return std::move(made_);
  }

 private:
  static std::string take(Text& text, size_t size) {
    std::string taken(text.substr(0, size));
    text.remove_prefix(taken.size());
    return taken;
  }

  LogTemplate made_;
  std::vector<LogTemplate::Part> variables_;
};

bool take_mark(Text& text, char mark) {
  const bool is_marked = text.starts_with(mark);
  text.remove_prefix(is_marked ? 1 : 0);
  return is_marked;
}

// With nothing between them, variables cannot be told apart, so they are one part: `host$request_uri`.
std::string take_nginx_name(Text& text) {
  std::string name;
  while (take_mark(text, '$')) {
    const bool has_braces = take_mark(text, '{');
    const std::string piece = TemplateBuilder::take_name(text);
    if (piece.empty() || (has_braces && !take_mark(text, '}'))) {
      throw usage_error("in --log-format, each $ must start a variable, such as $status or ${status}");
    }
    name += (name.empty() ? "" : "$") + piece;
  }
  return name;
}

}  // namespace

LogTemplate LogTemplate::from_notation(std::string_view text) {
  TemplateBuilder builder(text);
  while (take_mark(text, '$')) {
    const bool is_anchor = take_mark(text, '!');
    const bool spans_blanks = take_mark(text, '*');
    const bool is_number = take_mark(text, '#');
    const size_t words = take_mark(text, '3') ? 3 : 1;
    std::string name = TemplateBuilder::take_name(text);
    builder.add(std::move(name), {TemplateBuilder::take_literal(text), spans_blanks, is_number}, words);
    if (is_anchor) builder.anchor_at_last();
  }
  return builder.finish();
}

LogTemplate LogTemplate::from_nginx(std::string_view text) {
  const auto variables = static_cast<size_t>(std::ranges::count(text, '$'));
  if (variables == 0 || variables > most_variables) {
    throw usage_error(
        fmt::format("--log-format takes 1 to {} variables, such as '$remote_addr [$time_local]'; write "
                    "it in single quotes, or the shell replaces them",
                    most_variables));
  }
  // A line fits if it gets past the first text that is not blank, or if there is none, past the first blank.
  bool is_anchored = false, follows_mark = !text.starts_with('$');
  TemplateBuilder builder(text);
  for (size_t index = 0; !text.empty(); ++index) {
    std::string name = take_nginx_name(text);
    const std::string literal = TemplateBuilder::take_literal(text);
    const bool is_number = name == "status" || name == "msec" || name.starts_with("time_");
    const size_t words = name == "time_local" ? 2 : 1;
    builder.add(std::move(name), {literal, true, is_number}, words);
    if (!is_anchored && (follows_mark || index <= 1)) builder.anchor_at_last();
    is_anchored |= follows_mark;
    follows_mark = !trim_blanks(literal).empty();
  }
  return builder.finish();
}

const LogTemplate::Part* LogTemplate::find(std::string_view name) const {
  const auto found = std::ranges::find_if(parts, [&](const Part& part) {
    return std::ranges::equal(part.name, trim_blanks(name), {}, to_lower, to_lower);
  });
  return found == parts.end() ? nullptr : &*found;
}

}  // namespace hashcut
