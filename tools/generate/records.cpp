// A key's text is a permutation of its number, spelled out in full, so no two keys share one.
#include "tools/generate/records.h"

#include <fmt/format.h>

#include <chrono>

#include "core/keys/print.h"
#include "tools/generate/mix.h"
#include "tools/generate/pieces.h"

namespace hashcut::generator {
namespace {

constexpr unsigned word_bits = 12;
constexpr unsigned phrase_bits = 4 * word_bits;
constexpr uint64_t lines_a_second = 200;

template <size_t Size, size_t Count, typename Make>
std::array<Piece<Size>, Count> tabulate(Make make) {
  std::array<Piece<Size>, Count> table;
  for (size_t i = 0; i < Count; ++i) table[i] = Piece<Size>(make(i));
  return table;
}

// Two syllables spell the number, and an ending varies the length.
std::string make_word(uint64_t number) {
  constexpr std::array endings = {"", "n", "r", "st", "ck", "ble", "ter", "tion"};
  const auto consonant = [](uint64_t bits) { return "bcdfghklmnprstvz"[bits & 15]; };
  const auto vowel = [](uint64_t bits) { return "aeio"[bits & 3]; };
  return fmt::format("{}{}{}{}{}", consonant(number), vowel(number >> 4), consonant(number >> 6), vowel(number >> 10),
                     endings[mix(number) % endings.size()]);
}

class Words {
 public:
  char* put(char* out, uint64_t bits) const { return words_[bits % words_.size()].put(out); }

  char* put_phrase(char* out, uint64_t key, char separator) const {
    const uint64_t bits = mix<phrase_bits>(key);
    for (unsigned shift = 0; shift < phrase_bits; shift += word_bits) {
      out = put(out, bits >> shift);
      *out++ = separator;
    }
    return out - 1;
  }

 private:
  std::array<Piece<16>, 1 << word_bits> words_ = tabulate<16, 1 << word_bits>(make_word);
};

struct Ints {
  static char* put(char* out, uint64_t key) { return print_unsigned(out, key); }
};

struct Ids {
  static char* put(char* out, uint64_t key) { return print_unsigned(out, mix(key)); }
};

struct Ipv4 {
  char* put(char* out, uint64_t key) const {
    const uint64_t address = mix<32>(key);
    for (int shift = 24; shift >= 0; shift -= 8) out = octets[address >> shift & 255].put(out);
    return out - 1;
  }

  std::array<Piece<8>, 256> octets = tabulate<8, 256>([](size_t octet) { return fmt::format("{}.", octet); });
};

// In the documentation prefix. No group has a leading zero, so the text is already in the form of RFC 5952.
struct Ipv6 {
  static char* put(char* out, uint64_t key) {
    const uint64_t bits = mix(key);
    out = put_text(out, "2001:db8");
    for (unsigned shift = 0; shift < 64; shift += 11) {
      *out++ = ':';
      out = put_hex(out, 0x1000 + (bits >> shift & 0x7ff) * 29, 4);
    }
    return out;
  }
};

struct Queries {
  char* put(char* out, uint64_t key) const { return words.put_phrase(out, key, ' '); }

  Words words;
};

struct Urls {
  char* put(char* out, uint64_t key) const {
    const uint64_t bits = mix(key);
    out = words.put(put_text(out, "https://www."), bits & 255);
    out = words.put(put_text(out, ".example.com/"), bits >> 8);
    out = words.put(put_text(out, "/"), bits >> 20);
    out = words.put_phrase(put_text(out, "/"), key, '-');
    out = words.put(put_text(out, ".html?utm_source="), bits >> 32 & 63);
    return put_hex(put_text(out, "&visit_id="), bits >> 32, 8);
  }

  Words words;
};

template <typename Kind>
char* put_keys(char* out, std::span<const uint64_t> keys, uint64_t /*first_record*/, uint64_t /*seed*/) {
  static const Kind kind;
  for (const uint64_t key : keys) {
    out = kind.put(out, key);
    *out++ = '\n';
  }
  return out;
}

std::string make_request(uint64_t number) {
  constexpr std::array statuses = {200, 200, 200, 200, 200, 200, 200, 200, 200, 200, 200, 304, 304, 301, 404, 500};
  constexpr std::array types = {"html", "html", "png", "js"};
  const uint64_t bits = mix(number);
  return fmt::format(R"("{} /{}/{}/{}.{} HTTP/1.1" {} {} )", bits % 16 == 0 ? "POST" : "GET", make_word(bits >> 4 & 7),
                     make_word(bits >> 8 & 63), make_word(bits >> 14 & 255), types[bits >> 22 & 3],
                     statuses[bits >> 24 & 15], 200 + (bits >> 47 >> (bits >> 28 & 7)));
}

std::string make_visitor(uint64_t number) {
  constexpr std::array agents = {
      "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
      "Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/124.0.0.0 Safari/537.36",
      "Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) Mobile/15E148",
      "curl/8.5.0",
  };
  const std::string referrer = number / 4 % 2 == 0 ? "-" : "https://example.com/" + make_word(number);
  return fmt::format("\"{}\" \"{}\"\n", referrer, agents[number % agents.size()]);
}

Piece<48> make_timestamp(uint64_t second) {
  namespace chrono = std::chrono;
  constexpr std::string_view months = "JanFebMarAprMayJunJulAugSepOctNovDec";
  const chrono::year_month_day date = chrono::sys_days(chrono::year(2025) / 1 / 1) + chrono::days(second / 86400);
  return Piece<48>(fmt::format(" - - [{:02}/{}/{}:{:02}:{:02}:{:02} +0000] ", unsigned{date.day()},
                               months.substr((unsigned{date.month()} - 1) * size_t{3}, 3), int{date.year()},
                               second / 3600 % 24, second / 60 % 60, second % 60));
}

char* put_log(char* out, std::span<const uint64_t> keys, uint64_t first_record, uint64_t seed) {
  static const Ipv4 ipv4;
  static const auto requests = tabulate<64, 4096>(make_request);
  static const auto visitors = tabulate<128, 64>(make_visitor);
  const uint64_t stream = mix(~seed);
  Piece<48> timestamp = make_timestamp(first_record / lines_a_second);
  for (uint64_t record = first_record; const uint64_t key : keys) {
    if (record % lines_a_second == 0) timestamp = make_timestamp(record / lines_a_second);
    const uint64_t bits = random_at(stream, record++);
    out = timestamp.put(key % 20 == 7 ? Ipv6::put(out, key) : ipv4.put(out, key));
    out = requests[bits % requests.size()].put(out);
    out = visitors[scale(bits, visitors.size())].put(out);
  }
  return out;
}

}  // namespace

RecordFormat record_format(RecordKind kind) {
  constexpr uint64_t last_phrase = (uint64_t{1} << phrase_bits) - 1;
  switch (kind) {
    case RecordKind::ips:
      return {UINT32_MAX, 24, put_keys<Ipv4>};
    case RecordKind::ipv6:
      return {UINT64_MAX, 40, put_keys<Ipv6>};
    case RecordKind::ints:
      return {UINT64_MAX, 24, put_keys<Ints>};
    case RecordKind::ids:
      return {UINT64_MAX, 24, put_keys<Ids>};
    case RecordKind::queries:
      return {last_phrase, 48, put_keys<Queries>};
    case RecordKind::urls:
      return {last_phrase, 144, put_keys<Urls>};
    case RecordKind::log:
      break;
  }
  return {UINT32_MAX, 288, put_log};
}

}  // namespace hashcut::generator
