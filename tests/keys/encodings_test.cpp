// Every encoding of a key is one-to-one and sorts by value.
#include <gtest/gtest.h>

#include "core/keys/key_bytes.h"
#include "core/keys/tuple_key.h"
#include "tests/support/random.h"

namespace hashcut::test {
namespace {

const Integer ascending_integers[] = {{1ULL << 63, true},
                                      {-(1ULL << 31) - 1, true},
                                      {-(1ULL << 31), true},
                                      {UINT64_MAX, true},
                                      {0},
                                      {256},
                                      {UINT32_MAX},
                                      {1ULL << 32},
                                      {INT64_MAX},
                                      {1ULL << 63},
                                      {UINT64_MAX}};
constexpr Address ascending_addresses[] = {
    Address::from_v4(0), Address::from_v4(UINT32_MAX),   {0},
    {UINT32_MAX},        {Address::from_v4(0).bits - 1}, {Address::from_v4(UINT32_MAX).bits + 1},
    {~Uint128{0}}};

template <typename Value>
std::string bytes_of(Value value) {
  char room[longest_typed_key + key_padding];
  return std::string(put_key(room, value));
}

template <typename Value, size_t count>
void expect_order_and_way_back(const Value (&values)[count], Value (*decode)(WideNumber), KeyType type) {
  for (size_t i = 0; i < count; ++i) {
    const WideNumber number = wide_number_of(values[i]);
    EXPECT_TRUE(decode(number) == values[i] && number <= low_bits<WideNumber>(wide_bits_of(type))) << i;
    EXPECT_TRUE(i == 0 || (wide_number_of(values[i - 1]) < number && bytes_of(values[i - 1]) < bytes_of(values[i])))
        << i;
  }
}

TEST(WideNumbers, AreInTheOrderOfTheirValuesAndOfTheirBytes) {
  expect_order_and_way_back(ascending_integers, integer_of, KeyType::integer);
  expect_order_and_way_back(ascending_addresses, address_of, KeyType::address);
}

TEST(TupleKeys, SortPartByPartAndGiveTheirPartsBack) {
  Random random(1);
  const auto draw = [&](KeyType type) {
    if (type == KeyType::integer) return bytes_of(ascending_integers[random.below(std::size(ascending_integers))]);
    if (type == KeyType::address) return bytes_of(ascending_addresses[random.below(std::size(ascending_addresses))]);
    return random.text({std::string_view("\0", 1), "\1", "\2", "\t", "\xff"}, 3);
  };
  for (int round = 0; round < 5000; ++round) {
    KeyType types[3];
    for (KeyType& type : types) type = random.pick({KeyType::text, KeyType::text, KeyType::integer, KeyType::address});
    std::vector<std::string> parts[2];
    std::string keys[2];
    for (const int side : {0, 1}) {
      for (size_t i = 0; i < 3; ++i)
        parts[side].push_back(side == 1 && random.one_in(2) ? parts[0][i] : draw(types[i]));
      for (size_t i = 0; i < 2; ++i) {
        std::vector<char> room(longest_leading_part(parts[side][i]));
        keys[side] += between(room.data(), put_leading_part(room.data(), parts[side][i], types[i]));
      }
      keys[side] += parts[side][2];
    }
    ASSERT_TRUE((keys[0] <=> keys[1]) == (parts[0] <=> parts[1])) << round;
    Bytes rest = keys[0];
    std::string room = keys[0];
    for (size_t i = 0; i < 2; ++i) ASSERT_EQ(take_leading_part(rest, types[i], room.data()), parts[0][i]);
    ASSERT_EQ(rest, parts[0][2]);
  }
}

}  // namespace
}  // namespace hashcut::test
