#include "tests/support/sample_keys.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>

namespace hashcut::test {

namespace {

uint64_t scrambled(uint64_t number) {
  number = (number + 1) * 0x9e3779b97f4a7c15;
  return (number ^ (number >> 29)) * 0xbf58476d1ce4e5b9;
}

std::string big_endian(uint64_t value, int bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(value >> (8 * bytes));
  return text;
}

Shape shape_of(uint64_t number, Shape shape) { return shape == Shape::mixed ? all_shapes[number % 4] : shape; }

std::string text_of(uint64_t number, const KeyMaker& maker) {
  std::string text = fmt::format("{:x}", number);
  switch (shape_of(number, maker.shape)) {
    case Shape::dense:
      return text;
    case Shape::spread:
      return fmt::format("how.to.cut.{}.big.files", scrambled(number) >> (20 + number % 30));
    case Shape::wide:
      return std::string(number % 499 == 7 ? 3000 + number % 64 : 40 + number % 30, 'w') + text;
    default:
      if (maker.odd_letters.empty()) return text + 'z';
      for (uint64_t choice = scrambled(number) >> 52; choice > 0; choice /= 16) {
        text += maker.odd_letters[choice % maker.odd_letters.size()];
      }
      return text + 'z';
  }
}

__int128 integer_of(uint64_t number, Shape shape) {
  const uint64_t bits = scrambled(number);
  switch (shape_of(number, shape)) {
    case Shape::dense:
      return number;
    case Shape::spread:
      return static_cast<int64_t>((bits >> 16) % (3ULL << 31)) + INT32_MIN;
    case Shape::wide:
      return number % 2 == 0 ? __int128{bits} : __int128{static_cast<int64_t>(bits)};
    default:
      const __int128 ends[] = {INT64_MIN, INT32_MIN, 0, INT32_MAX, UINT32_MAX, INT64_MAX, UINT64_MAX};
      const __int128 end = ends[number / 4 % 7];
      const __int128 step = (number / 28 + 1) / 2;
      return end == INT64_MIN || (end != UINT64_MAX && number / 28 % 2 == 0) ? end + step : end - step;
  }
}

// Four or sixteen bytes.
std::string address_of(uint64_t number, Shape shape) {
  const uint64_t bits = scrambled(number);
  switch (shape_of(number, shape)) {
    case Shape::dense:
      return big_endian(0x0a000000 + number, 4);
    case Shape::spread:
      return big_endian(bits >> 32, 4);
    case Shape::wide:
      return big_endian(0x20010db800000000 + (bits >> (32 + number % 3 * 15)), 8) +
             big_endian(number % 5 < 2 ? bits : number << (number % 7 * 8), 8);
    default:
      return big_endian(number % 8 == 3 ? number / 8 : UINT32_MAX - number / 8, 4);
  }
}

std::string address_text(const std::string& bytes) {
  char text[INET6_ADDRSTRLEN];
  return inet_ntop(bytes.size() == 4 ? AF_INET : AF_INET6, bytes.data(), text, sizeof text);
}

SampleKey address_key(std::string bytes, const std::optional<Mask>& mask) {
  std::string suffix;
  if (mask) {
    const unsigned kept = bytes.size() == 4 ? mask->v4 : mask->v6;
    for (size_t bit = kept; bit < 8 * bytes.size(); ++bit) {
      bytes[bit / 8] = static_cast<char>(bytes[bit / 8] & ~(0x80 >> bit % 8));
    }
    suffix = fmt::format("/{}", kept);
  }
  return {address_text(bytes) + suffix, (bytes.size() == 4 ? '4' : '6') + bytes};
}

std::string address_spelling(const std::string& bytes, Random& random) {
  std::string text = address_text(bytes);
  if (!random.one_in(16)) return text;
  if (random.one_in(2)) return bytes.size() == 4 ? text + ":443" : '[' + text + "]:443";
  const auto* byte = reinterpret_cast<const uint8_t*>(bytes.data());
  if (bytes.size() == 4) {
    return random.one_in(2) ? "::ffff:" + text : fmt::format("{:03}", fmt::join(byte, byte + 4, "."));
  }
  text.clear();
  for (int i = 0; i < 16; i += 2) text += fmt::format(":{:02X}{:02X}", byte[i], byte[i + 1]);
  return text.substr(1);
}

}  // namespace

SampleKey integer_key(__int128 value) {
  return {fmt::to_string(value), (value < 0 ? '0' : '1') + big_endian(static_cast<uint64_t>(value), 8)};
}

SampleKey KeyMaker::key(uint64_t number) const {
  if (options.type == KeyType::integer) return integer_key(integer_of(number, shape));
  if (options.type == KeyType::address) return address_key(address_of(number, shape), options.mask);
  const std::string text = text_of(number, *this);
  return {text, text};
}

std::string KeyMaker::spelling(uint64_t number, Random& random) const {
  if (options.type == KeyType::address) return address_spelling(address_of(number, shape), random);
  std::string text = key(number).printed;
  if (options.fold_case) {
    char& letter = text[random.below(text.size())];
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  if (options.type == KeyType::integer && random.one_in(16)) {
    const bool negative = text[0] == '-';
    text.insert(negative ? 1 : 0, random.below(24), '0');
    if (!negative && random.one_in(2)) text.insert(0, "+");
  }
  if (blanks_around && (options.trim || options.type == KeyType::integer) && random.one_in(16)) {
    text.insert(0, random.text({" ", "\t"}, 2));
    text += random.text({" ", "\t"}, 2);
  }
  return text;
}

}  // namespace hashcut::test
