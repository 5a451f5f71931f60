// Each parser on random text, under every instruction set that this CPU has.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/keys/address.h"
#include "tests/support/parser_checks.h"
#include "tests/support/targets.h"

namespace hashcut::test {
namespace {

using namespace std::string_view_literals;

// Starts `text` at every offset in a vector block.
std::string shifted(uint64_t round, const std::string& text) { return std::string(round % 131, 'p') + text; }

TEST(Parsers, Fields) {
  for_each_target([](Random& random) {
    for (uint64_t round = 0; round < effort(3000, 300'000); ++round) {
      const std::string odd =
          random.text({"a", "bc", " ", "\t", ",", ",", "\"", "\"\"", "\\", "[", "]", "\0"sv, "\xff"}, 30);
      const std::string cells = random.text({",plain", ",", ",\"a,b\"", ",\"\"\"\"", ",5\" disk", ",\"\""}, 30);
      ASSERT_EQ(check_fields(shifted(round, round % 2 == 0 ? odd : cells)), "");
    }
  });
}

TEST(Parsers, RecordEnds) {
  for_each_target([](Random& random) {
    for (uint64_t round = 0; round < effort(3000, 300'000); ++round) {
      const std::string text = random.text({"a", ",", ",\"", "\"", "\"\"", "\",", "\n", "\r\n", "\r", "\"\r\n"}, 60);
      ASSERT_EQ(check_record_ends(shifted(round, text)), "");
    }
    for (uint64_t round = 0; round < effort(1000, 100'000); ++round) {
      std::string lines = random.text({"a\n", "short\n", "a somewhat longer line\n"}, 400);
      lines.insert(random.below(lines.size() + 1), random.pick({"\n"sv, "\r"sv, "\0"sv, "#"sv}));
      ASSERT_EQ(check_record_ends(lines), "");
    }
    for (size_t size = 0; size < 700; ++size) ASSERT_EQ(check_record_ends(std::string(size, '\n')), "");
  });
}

TEST(Parsers, Integers) {
  for_each_target([](Random& random) {
    for (__int128 power_of_two = 1, power_of_ten = 1; power_of_two >> 70 == 0; power_of_two *= 2) {
      for (const __int128 middle : {power_of_two, -power_of_two, power_of_ten, -power_of_ten}) {
        for (int step = -2; step <= 2; ++step) ASSERT_EQ(check_integer(fmt::to_string(middle + step)), "");
      }
      if (power_of_ten >> 80 == 0) power_of_ten *= 10;
    }
    for (uint64_t round = 0; round < effort(5000, 1'000'000); ++round) {
      std::string text =
          random.pick({"", "", "-", "+", " ", "00", "1"}) + fmt::to_string(random.next() >> random.below(64));
      ASSERT_EQ(check_integer(text), "");
      text[random.below(text.size())] = static_cast<char>(random.one_in(2) ? '/' + random.below(12) : random.next());
      ASSERT_EQ(check_integer(text), "");
      ASSERT_EQ(check_integer(random.text({"0", "9", "-", "+", " ", "\t", "99999"}, 6)), "");
    }
  });
}

TEST(Parsers, Decimals) {
  Random random(1);
  for (const char* edge :
       {"18446744073709551615.9999999994", "18446744073709551615.9999999995", "-1.8446744073709551616e19",
        "0.0000000005", "0.0000000015", "0e99999999999999999999", "1e-99999999999999999999"}) {
    ASSERT_EQ(check_decimal(edge), "");
  }
  for (uint64_t round = 0; round < effort(20'000, 2'000'000); ++round) {
    ASSERT_EQ(check_decimal(random.text({"0", "0000", "5", "9", "99999", "12", ".", ".", "-", "+", "e", " "}, 9)), "");
  }
}

TEST(Parsers, Times) {
  Random random(1);
  for (uint64_t round = 0; round < effort(20'000, 2'000'000); ++round) {
    std::string text =
        random.pick({"2027-01-02T10:15:32", "2024/02/29 23:59:60,5", "20270102T1015", "02/Jan/2027:10:15:32",
                     "Sat Jan  2 10:15:32.1 2027", "Feb 29 00:00:00", "1798884932", "999999999123"});
    text += random.text({"Z", " ", "+01", "-00", ":30", "00", ".5", " UTC", "x"}, 4);
    if (random.one_in(2)) text[random.below(text.size())] = random.pick({'0', '1', '9', ' ', ':', '-', 'T'});
    ASSERT_EQ(check_time(text), "");
  }
}

TEST(Parsers, Templates) {
  for_each_target([](Random& random) {
    const std::string longer(70, 'x');
    for (uint64_t round = 0; round < effort(150, 100'000); ++round) {
      const std::string model = random.text(
          {"$a", "${b}", "$request", "$status", "$time_local", " ", " ", "\"", " [", "] \"", " a long literal "}, 8);
      const std::string line = random.text({"1", "a", longer, " ", " ", " - ", "\"", "\\", " [", "] \"", "\" ", "/",
                                            ": ", "?", " HTTP/1.1", " a long literal "},
                                           24);
      ASSERT_EQ(check_template(fmt::format("{}\n{}", model, line)), "");
    }
  });
}

std::string random_quad(Random& random) {
  const auto octet = [&] {
    return fmt::format("{:0{}}", random.below(random.pick({10, 100, 270})), random.pick({1, 1, 1, 3}));
  };
  return fmt::format("{}.{}.{}.{}", octet(), octet(), octet(), octet());
}

std::string random_v6(Random& random) {
  std::string text;
  const uint64_t groups = random.pick({1, 3, 6, 7, 8, 8, 8, 9}), gap = random.below(12);
  for (uint64_t group = 0; group < groups; ++group) {
    text += group == gap ? "::" : group > 0 ? ":" : "";
    text += random.one_in(3) ? "0" : fmt::format("{:x}", random.below(random.pick({16, 0x1000, 0x11000})));
  }
  return text + (gap == groups ? "::" : random.one_in(5) ? ':' + random_quad(random) : "");
}

TEST(Parsers, Addresses) {
  for_each_target([](Random& random) {
    for (uint64_t round = 0; round < effort(5000, 500'000); ++round) {
      const std::string address = random.one_in(2) ? random_quad(random) : random_v6(random);
      ASSERT_EQ(check_address(address), "");
      const auto noise = [&] {
        return random.text({"1", "25", ".", ":", "::", "f", "F", " ", "x", "/", "[", "]", "\xb1"}, 3);
      };
      ASSERT_EQ(check_address(address + noise()), "");
      ASSERT_EQ(check_address(noise() + noise() + noise() + address + noise()), "");
    }
  });
}

TEST(Parsers, EveryShapeOfDottedQuadTakesTheFastWay) {
  for_each_target([](Random&) {
    if (hwy::SupportedTargets() == HWY_SCALAR) return;  // which has no fast way
    for (int shape = 0; shape < 81; ++shape) {
      const int values[] = {7, 42, 255};
      const std::string quad = fmt::format("{}.{}.{}.{}", values[shape % 3], values[shape / 3 % 3],
                                           values[shape / 9 % 3], values[shape / 27]);
      const std::string line = quad + std::string(64, ' ');
      const std::string_view text = line;
      uint32_t address = 0, length = 0;
      parse_leading_quads({&text, 1}, &address, &length);
      EXPECT_EQ(length, quad.size()) << quad;
    }
  });
}

TEST(Parsers, JsonStrings) {
  Random random(1);
  for (uint64_t round = 0; round < effort(5000, 500'000); ++round) {
    const std::string text = random.text({"a", "\"", "\\", "\n", "\0"sv, "\x7f", "é", "😀", "\xc2", "\x85",
                                          "\xed\xa0\x80", "\xc0\xaf", "\xf4\x90\x80\x80", "\\u00", "1f"},
                                         8);
    ASSERT_EQ(check_json_string(text), "");
    ASSERT_EQ(check_json_string('"' + text + '"'), "");
  }
}

}  // namespace
}  // namespace hashcut::test
