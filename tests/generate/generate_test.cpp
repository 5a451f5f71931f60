#include "tools/generate/generate.h"

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <hashcut/base/error.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <sstream>

#include "tests/support/program.h"

namespace hashcut::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string text_of(const GenerateOptions& options) {
  std::string text;
  generate(options, [&](std::string_view lines) { text += lines; });
  return text;
}

std::vector<std::string> lines_of(const GenerateOptions& options) {
  std::vector<std::string> lines;
  std::istringstream text(text_of(options));
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

std::vector<std::string> keys_of(const GenerateOptions& options) {
  std::vector<std::string> keys = lines_of(options);
  if (options.kind == RecordKind::log) {
    for (std::string& key : keys) key.resize(key.find(' '));
  }
  return keys;
}

std::map<uint64_t, uint64_t> tally(Skew skew, uint64_t records, uint64_t distinct, uint64_t first_key) {
  std::map<uint64_t, uint64_t> counts;
  for (const std::string& line : lines_of({RecordKind::ints, records, distinct, first_key, skew, 5, 2})) {
    ++counts[std::stoull(line)];
  }
  return counts;
}

TEST(Generate, BytesDependOnTheSeedAndNotOnTheThreads) {
  for (const auto& [name, kind] : record_kinds()) {
    const std::string text = text_of({.kind = kind, .records = 70000, .threads = 1});
    EXPECT_EQ(std::count(text.begin(), text.end(), '\n'), 70000) << name;
    EXPECT_TRUE(text == text_of({.kind = kind, .records = 70000, .threads = 7})) << name;
    EXPECT_FALSE(text == text_of({.kind = kind, .records = 70000, .seed = 1})) << name;
  }
}

TEST(Generate, TheCommittedSamplesAreWhatItWrites) {
  const Scratch folder;
  const std::string datasets = HASHCUT_SOURCE_DIR "/datasets/";
  const Outcome outcome = Process(folder, {datasets + "make-samples", "."}).finish();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(folder.names().size(), 9U);
  for (const std::string& name : folder.names()) EXPECT_TRUE(folder.read(name) == read_file(datasets + name)) << name;
}

TEST(Generate, EachKeyHasItsOwnTextWhateverTheSeed) {
  for (const auto& [name, kind] : record_kinds()) {
    const auto a = keys_of({kind, 30000, 30000, 0, Skew::shuffled, 1});
    const auto b = keys_of({kind, 30000, 30000, 20000, Skew::sequential, 2});
    std::set<std::string> both(a.begin(), a.end());
    EXPECT_EQ(both.size(), 30000U) << name;
    both.insert(b.begin(), b.end());
    EXPECT_EQ(both.size(), 50000U) << name;
  }
}

TEST(Generate, IntegersOfEveryLengthAreTheirOwnNumber) {
  for (uint64_t power = 1; power <= UINT64_MAX / 10;) {
    power *= 10;
    EXPECT_THAT(lines_of({RecordKind::ints, 2, 2, power - 1, Skew::sequential}),
                ElementsAre(std::to_string(power - 1), std::to_string(power)));
  }
  EXPECT_THAT(lines_of({RecordKind::ints, 1}), ElementsAre("0"));
  EXPECT_THAT(lines_of({RecordKind::ints, 1, 1, UINT64_MAX}), ElementsAre("18446744073709551615"));
}

TEST(Generate, LogClientsAreCanonicalAddressesAndOneInTwentyIsIpv6) {
  int ipv6 = 0;
  for (const std::string& client : keys_of({RecordKind::log, 4000, 4000, 0, Skew::sequential})) {
    const int family = !client.contains(':') ? AF_INET : AF_INET6;
    ipv6 += family == AF_INET6;
    in6_addr address{};
    char text[INET6_ADDRSTRLEN];
    ASSERT_EQ(inet_pton(family, client.c_str(), &address), 1) << client;
    ASSERT_EQ(inet_ntop(family, &address, text, sizeof text), client);
  }
  EXPECT_EQ(ipv6, 200);
}

TEST(Generate, EachPassOfAShuffleHoldsEveryKeyOnce) {
  for (const uint64_t distinct : {1, 2, 6, 1000, 1024, 30030}) {
    const auto counts = tally(Skew::shuffled, 3 * distinct, distinct, 77);
    EXPECT_EQ(counts.size(), distinct);
    EXPECT_EQ(counts.begin()->first, 77U);
    EXPECT_EQ(counts.rbegin()->first, 76 + distinct);
    for (const auto& [key, count] : counts) ASSERT_EQ(count, 3U) << key;
  }
}

TEST(Generate, DrawsFollowTheirDistribution) {
  constexpr uint64_t records = 100000;
  constexpr uint64_t distinct = 50;
  for (const Skew skew : {Skew::flat, Skew::zipf}) {
    const auto counts = tally(skew, records, distinct, 1);
    EXPECT_EQ(counts.size(), distinct);
    for (const auto& [rank, count] : counts) {
      const double zipf_share = std::log1p(1 / static_cast<double>(rank)) / std::log1p(distinct);
      const double expected = records * (skew == Skew::flat ? 1.0 / distinct : zipf_share);
      EXPECT_NEAR(count, expected, 5 * std::sqrt(expected)) << rank;
    }
  }
}

TEST(Generate, KeysBeyondTheKindsLastAreRefused) {
  const auto refused = ThrowsMessage<Error>(HasSubstr("--distinct"));
  EXPECT_THAT([] { text_of({RecordKind::ips, 1, uint64_t{UINT32_MAX} + 2}); }, refused);
  EXPECT_THAT([] { text_of({RecordKind::log, 1, std::nullopt, uint64_t{UINT32_MAX} + 1}); }, refused);
  EXPECT_THAT([] { text_of({RecordKind::ints, 1, 2, UINT64_MAX}); }, refused);
  EXPECT_THAT([] { text_of({RecordKind::ints, 1, 0}); }, refused);
  EXPECT_EQ(lines_of({RecordKind::ips, 5, uint64_t{UINT32_MAX} + 1}).size(), 5U);
  EXPECT_EQ(text_of({RecordKind::urls, 0}), "");
}

TEST(Generate, AFailedWriteEndsAnEndlessRun) {
  int calls = 0;
  const auto write = [&](std::string_view) {
    if (++calls == 3) throw Error("full");
  };
  EXPECT_THROW(generate({.records = UINT64_MAX, .threads = 4}, write), Error);
  EXPECT_EQ(calls, 3);
}

}  // namespace
}  // namespace hashcut::test
