// What the exact jobs print, and in which order.
#include <gmock/gmock.h>

#include "tests/support/example.h"

namespace hashcut::test {
namespace {

using testing::HasSubstr;
using Results = Example;
using WholeRecords = Example;
using Filter = Example;

TEST_F(Results, CountsComeHighestFirstWithTiesByKey) {
  const char* keys = "d\nc\nb\nc\nb\n\xff\na\n";
  EXPECT_EQ(out("hashcut top -n 3", keys), "2\tb\n2\tc\n1\ta\n");
  EXPECT_EQ(out("hashcut count --max 1", keys), "1\ta\n1\td\n1\t\xff\n");
  EXPECT_EQ(out("hashcut count --min 2 --order input", keys), "2\tc\n2\tb\n");
  EXPECT_EQ(out("hashcut top --int", "10\n9\n-1\n"), "1\t-1\n1\t9\n1\t10\n");
  EXPECT_EQ(out("seq 50 | hashcut top | wc -l"), "10\n");
}

TEST_F(Results, TextKeepsItsOrderAndTypesAscend) {
  const char* keys = "10\n9\n10\n1\n";
  EXPECT_EQ(out("hashcut distinct", keys), "10\n9\n1\n");
  EXPECT_EQ(out("hashcut distinct --order key", keys), "1\n10\n9\n");
  EXPECT_EQ(out("hashcut distinct --int", keys), "1\n9\n10\n");
  EXPECT_EQ(out("hashcut distinct --int --order input", keys), "10\n9\n1\n");
  EXPECT_EQ(out("hashcut distinct --int --rows", keys), "10\n9\n1\n");
}

TEST_F(Results, SetOperationsFollowTheFirstOperand) {
  folder.write("a", "c\na\nb\na\nd\n");
  folder.write("b", "a\nc\nc\nd\n");
  EXPECT_EQ(out("hashcut intersect a b -", "x\na\nc\n"), "c\na\n");
  EXPECT_EQ(out("hashcut intersect b - --with a", "b\n"), "a\nc\nd\nb\n");
  EXPECT_EQ(out("hashcut subtract a --minus b -", "x\n"), "b\n");
  EXPECT_EQ(out("hashcut intersect a /dev/null"), "");
  EXPECT_EQ(out("hashcut subtract a /dev/null"), "c\na\nb\nd\n");
  EXPECT_EQ(out("hashcut subtract a a --total"), "0\n");
}

TEST_F(Results, EachOfSixtyFourOperandsCounts) {
  out("for i in $(seq 64); do seq 0 64 | grep -vx $i >in$i; done");
  EXPECT_EQ(out("hashcut intersect in*"), "0\n");
  EXPECT_EQ(out("hashcut intersect --int in*"), "0\n");
  EXPECT_THAT(refusal(2, "hashcut intersect in* in1"), HasSubstr("64"));
}

TEST_F(Results, JsonKeysAreStringsAndKeepTheirBytes) {
  EXPECT_EQ(out("hashcut count --int --format json", "7\n7\n"), "{\"key\":\"7\",\"count\":2}\n");
  EXPECT_EQ(out("hashcut distinct --format json", "\"é\t\\\x01\n"), "{\"key\":\"\\\"é\\t\\\\\\u0001\"}\n");
  EXPECT_EQ(out("hashcut distinct --format json", "caf\xe9\n"),
            "{\"key\":\"caf\xef\xbf\xbd\",\"key_base64\":\"Y2Fm6Q==\"}\n");
  EXPECT_EQ(out("hashcut distinct -c k --format json", "k\n\"a\nb\"\n"), "{\"key\":\"a\\nb\"}\n");
}

TEST_F(Results, MayReplaceTheirInput) {
  EXPECT_EQ(out("seq 200000 >a; cat a a >twice; hashcut distinct -m 16M twice -o twice; cmp a twice"), "");
  EXPECT_EQ(out("hashcut distinct a -o a.gz; hashcut distinct a.gz -o a.zst; zstd -dc a.zst | cmp - a"), "");
  EXPECT_EQ(out("hashcut distinct /dev/null -o a.gz; gzip -dc a.gz"), "");
}

TEST_F(WholeRecords, KeepTheirEndingsAndTheFirstHeader) {
  folder.write("a", "\xef\xbb\xbfTitle\r\nid,name\r\n1,\"a\nb\"\r\n1,c\n");
  EXPECT_EQ(out("hashcut distinct --rows -c id a -", "id,name\n2,d\n1,e\n3,f"),
            "\xef\xbb\xbfTitle\r\nid,name\r\n1,\"a\nb\"\r\n2,d\n3,f\n");
  EXPECT_EQ(out("hashcut once --rows -c id", "id\n1\n1\n"), "id\n");
  EXPECT_EQ(out("hashcut distinct --rows --order key -c id", "id,x\nb,1\na,2"), "id,x\na,2\nb,1\n");
}

TEST_F(WholeRecords, UnderDifferentHeadersAreNotMixed) {
  folder.write("a", "id,name\n1,a\n");
  folder.write("other", "name,id\nb,2\n");
  EXPECT_THAT(refusal(1, "hashcut distinct --rows -c id a other -o out"), HasSubstr("other"));
  EXPECT_THAT(refusal(1, "hashcut filter --not-in /dev/null -c id a other -o out"), HasSubstr("other"));
  EXPECT_EQ(out("hashcut subtract --rows -c id a other"), "id,name\n1,a\n");
}

TEST_F(WholeRecords, WithNoKeySurviveWhatOnlyTakesAway) {
  folder.write("log", "a 1\nlone\nb 1\nlone\nc 2\n");
  folder.write("other", "x 2\n");
  EXPECT_EQ(out("hashcut distinct --rows -f 2 log"), "a 1\nlone\nlone\nc 2\n");
  EXPECT_EQ(out("cat log | hashcut distinct --rows -e '[0-9]'"), "a 1\nlone\nlone\nc 2\n");
  EXPECT_EQ(out("hashcut distinct --rows --order key --int -f 2 log | sort"), "a 1\nc 2\nlone\nlone\n");
  EXPECT_EQ(out("hashcut subtract --rows -f 2 log other"), "a 1\nlone\nlone\n");
  EXPECT_EQ(out("hashcut filter --not-in - -f 2 log", "1\n"), "lone\nlone\nc 2\n");
  EXPECT_EQ(out("hashcut once --rows -f 2 log"), "c 2\n");
  EXPECT_EQ(out("hashcut intersect --rows -f 2 log other"), "c 2\n");
}

TEST_F(Filter, KeepsRepeatsInOrderAndSelectsInTheFileAlone) {
  folder.write("list",
               "\xef\xbb\xbf"
               "007\r\n\r\n9");
  const char* table = "id,name\n9,a\n8,b\n7,c\n9,a\n";
  EXPECT_EQ(out("hashcut filter --int --in list -c id", table), "id,name\n9,a\n7,c\n9,a\n");
  EXPECT_EQ(out("hashcut filter --not-in list -c id --exclude b", table), "id,name\n7,c\n");
  EXPECT_EQ(out("hashcut filter --in list --total -c id", table), "2\n");
  EXPECT_EQ(out("hashcut filter --in /dev/null", "a\n"), "");
}

TEST_F(Filter, TakesRangesAndComments) {
  folder.write("list",
               "# 10.0.0.1 is fine\n192.0.2.0/25 # office\n192.0.2.64/26\n2001:db8::/32\n203.0.113.9\n255.0.0.0/8\n");
  const std::string inside =
      "192.0.2.0\n192.0.2.127\n::ffff:192.0.2.5\n2001:db8:ffff::\n203.0.113.9\n255.255.255.255\n";
  const std::string outside = "10.0.0.1\n192.0.1.255\n192.0.2.128\n2001:db9::\n203.0.113.8\n";
  EXPECT_EQ(out("hashcut filter --ip --in list", inside + outside), inside);
  EXPECT_EQ(out("hashcut filter --ip --not-in list", inside + outside), outside);
  EXPECT_EQ(out("hashcut filter --ip --in <(echo 0.0.0.0/0)", "1.2.3.4\n::1\n"), "1.2.3.4\n");
  EXPECT_EQ(out("hashcut filter --in list", "192.0.2.1\n"), "");
  EXPECT_THAT(err, HasSubstr("--ip"));
}

TEST_F(Filter, TakesRangesBesideAListBeyondTheBudget) {
  out("hashcut gen ips -n 600000 --distinct 1e9 | grep -v '^10\\.' >addresses; echo 10.0.0.0/9 | cat addresses - "
      ">list");
  EXPECT_EQ(out("cat - addresses | hashcut filter --ip --not-in list -m 16M", "10.127.0.1\n10.128.0.1\n"),
            "10.128.0.1\n");
}

TEST_F(Filter, RefusesMoreRangesThanFit) {
  out(R"(awk 'BEGIN { for (i = 0; i < 600000; i++) printf "2001:db8:%x:%x::/64\n", i / 30000, i % 30000 * 2 }' >ranges)");
  EXPECT_THAT(refusal(1, "hashcut filter --ip --in ranges -m 16M", "::1\n"), HasSubstr("--memory"));
  EXPECT_EQ(out("hashcut filter --ip --in ranges -m 256M", "2001:db8:3:2::1\n2001:db8:3:3::1\n"), "2001:db8:3:2::1\n");
}

TEST_F(Results, AKeyThatIsCountedZeroTimesDoesNotOccurOnce) {
  EXPECT_EQ(out("hashcut once --counted", "0\ta\n1\tb\n2\tc\n"), "b\n");
}

}  // namespace
}  // namespace hashcut::test
