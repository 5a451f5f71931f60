// How a part becomes a key, and a weight.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/example.h"

namespace hashcut::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using TextKeys = Example;
using IntegerKeys = Example;
using AddressKeys = Example;
using Weights = Example;

TEST_F(TextKeys, AreFoldedAndTrimmedOnlyOnRequest) {
  EXPECT_EQ(out("hashcut distinct --total", "007\n7\n 7\nA\na\n"), "5\n");
  EXPECT_EQ(out("hashcut count -i", "AZ@[É\naz@[É\n"), "2\taz@[É\n");
  EXPECT_EQ(out("hashcut count --trim", " a b\t\na b\n  \n"), "2\ta b\n");
  EXPECT_EQ(out("hashcut distinct -i --trim --rows", " Ann\nANN \n"), " Ann\n");
}

TEST_F(IntegerKeys, HaveManySpellings) {
  EXPECT_EQ(out("hashcut count --int", "007\n+7\n \t7 \n000000000000000000000000007\n-0\n0\n"), "4\t7\n2\t0\n");
}

TEST_F(IntegerKeys, SortByValueAcrossEveryWidth) {
  const std::string ends =
      "-9223372036854775808\n-2147483649\n-2147483648\n-1\n0\n2147483647\n2147483648\n4294967295\n4294967296\n"
      "9223372036854775807\n9223372036854775808\n18446744073709551615\n";
  for (const std::string job : {"once --strategy bitmap", "once --strategy hash", "at-most 5", "top -n 20"}) {
    EXPECT_EQ(out("tac | hashcut " + job + " --int | cut -f 2", ends), ends) << job;
  }
}

TEST_F(IntegerKeys, AnythingElseIsAnError) {
  for (const std::string text : {"x", "1.0", "1e3", "0x10", "1 2", "1,000", "-", "+-1", "- 1", "18446744073709551616",
                                 "-9223372036854775809", "99999999999999999999"}) {
    EXPECT_THAT(refusal(1, "cat >n; hashcut once --int n", "1\n" + text + "\n"), HasSubstr("n:2")) << text;
  }
}

TEST_F(IntegerKeys, TwoBitCountsDoNotWrap) {
  folder.write("n", "1\n2\n2\n3\n3\n3\n4\n4\n4\n4\n5\n5\n5\n5\n5\n");
  EXPECT_EQ(out("hashcut once --int --strategy bitmap n"), "1\n");
  EXPECT_EQ(out("hashcut at-most 2 --int --strategy bitmap n"), "1\n2\n");
  EXPECT_EQ(out("hashcut at-most 3 --int --strategy bitmap n"), "1\n2\n3\n");
}

TEST_F(AddressKeys, HaveManySpellingsAndOnePrintedForm) {
  EXPECT_EQ(out("hashcut count --ip", "192.0.2.10\n::ffff:192.0.2.10\n::FFFF:C000:20A\n192.000.002.010:80\n"),
            "4\t192.0.2.10\n");
  EXPECT_EQ(out("hashcut distinct --ip",
                "2001:DB8:0:0:1:0:0:1\n[::1]:80\n1:0:2:3:4:5:6:7\n255.255.255.255\nfe80::1%eth0\n1::\n"),
            "255.255.255.255\n::1\n1::\n1:0:2:3:4:5:6:7\n2001:db8::1:0:0:1\nfe80::1\n");
}

TEST_F(AddressKeys, AreTheFirstFieldOrTheOnlyAddress) {
  EXPECT_EQ(out("hashcut count --ip",
                "192.0.2.1 - \"http://10.0.0.1/\"\nJan 2 10:15:32 sshd: from 192.0.2.1 port 22\n"
                "rhost=192.0.2.1 again (::ffff:192.0.2.1)\nclosed by 192.0.2.1.\nclient:192.0.2.1, done\n"),
            "5\t192.0.2.1\n");
  EXPECT_THAT(refusal(1, "hashcut count --ip", "from 192.0.2.1:80 to 10.0.0.1\n"),
              AllOf(HasSubstr("-f 2"), HasSubstr("-f 4")));
  EXPECT_EQ(out("hashcut distinct --ip -q -f 2", "10.0.0.1 \"unknown, 192.0.2.1, 192.0.2.2\"\n"), "192.0.2.1\n");
}

TEST_F(AddressKeys, AreNeverPartOfSomethingLonger) {
  for (const std::string text :
       {"192.0.2.1.example.net", "Chrome/124.0.0.0", "1.2.3.4.5", "v1.2.3.4", "256.1.1.1", "1.2.3.4567", "1.2.3",
        "::", "10:15:32", "00:1a:2b:3c:4d:5e", "std::vector", "1:2:3:4:5:6:7:8:9:a"}) {
    EXPECT_EQ(out("hashcut distinct --ip", fmt::format("10.0.0.1\n{0}\nsee {0} here\n", text)), "10.0.0.1\n") << text;
  }
}

TEST_F(AddressKeys, AreCountedByNetwork) {
  const char* log = "192.0.2.1\n192.0.2.200\n2001:db8:1:2::1\n2001:db8:1:2:ffff::\n";
  EXPECT_EQ(out("hashcut count --mask 24", log), "2\t192.0.2.0/24\n2\t2001:db8:1:2::/64\n");
  EXPECT_EQ(out("hashcut count --mask 25,33", log), "2\t2001:db8::/33\n1\t192.0.2.0/25\n1\t192.0.2.128/25\n");
  EXPECT_EQ(out("hashcut count --mask 0,0", log), "2\t0.0.0.0/0\n2\t::/0\n");
}

TEST_F(AddressKeys, ARangeIsNotTakenForItsFirstAddress) {
  EXPECT_THAT(refusal(1, "hashcut distinct --ip", "192.0.2.0/24\n"), HasSubstr("filter"));
  EXPECT_THAT(refusal(1, "hashcut distinct --ip -f 2", "x 2001:db8::/32\n"), HasSubstr("filter"));
  EXPECT_EQ(out("hashcut distinct --ip", "192.0.2.1/32\n2001:db8::1/128\n"), "192.0.2.1\n2001:db8::1\n");
}

TEST_F(Weights, AreSummedInSixtyFourBits) {
  EXPECT_EQ(out("hashcut count -f 1 --weight 2", "a 5\nb -\na 18446744073709551610\nc 1\n"),
            "18446744073709551615\ta\n1\tc\n0\tb\n");
  EXPECT_EQ(out("hashcut top --ip --weight 2", "10.0.0.1 4294967296\n10.0.0.2 -\n10.0.0.1 1\n"),
            "4294967297\t10.0.0.1\n0\t10.0.0.2\n");
}

TEST_F(Weights, ThatCannotBeSummedAreErrors) {
  EXPECT_THAT(refusal(1, "cat >w; hashcut count -f 1 --weight 2 w", "a 1\na 1e20\n"), HasSubstr("w:2"));
  EXPECT_THAT(refusal(1, "cat >w; hashcut count -f 1 --weight 2 w", "a 1\na 1.5s\n"), HasSubstr("w:2"));
  EXPECT_EQ(out("hashcut count -f 1 --weight 2 --invalid skip w"), "1\ta\n");
  for (const std::string type : {"", "--int"}) {
    EXPECT_THAT(refusal(1, "hashcut top -f 1 --weight 2 " + type, "7 18446744073709551615\n7 1\n"), HasSubstr("64"));
  }
}

TEST_F(AddressKeys, MayBeColouredOrCarryAPortOrAName) {
  EXPECT_EQ(out("hashcut count --ip", "\x1b[1;32m192.0.2.1\x1b[0m to 10.0.0.1\nby \x1b[m\x1b[K192.0\x1b[m.2.1\n"),
            "2\t192.0.2.1\n");
  EXPECT_EQ(out("hashcut count --ip -f 2",
                "x HIER_DIRECT/192.0.2.1\nx 192.0.2.1.443:\nx 2001:db8::1.443\nx Chrome/1.0.0.0\n"),
            "2\t192.0.2.1\n1\t2001:db8::1\n");
  EXPECT_EQ(out("hashcut count --ip -f 2", "x HIER_DIRECT/2001:db8::1\nx HIER_DIRECT/64:ff9b::1\n"),
            "1\t64:ff9b::1\n1\t2001:db8::1\n");
  EXPECT_EQ(out("hashcut count --ip", "from host/fd00:1::1\nfrom \x1b(B\x1b[mfd00:1::1\n"), "2\tfd00:1::1\n");
}

TEST_F(AddressKeys, AnUnclearLineIsSkippedWhereMostOfTheFirstAreClear) {
  out("lines() { head -n $1 < <(yes \"$2\"); }; clear='from 192.0.2.1'; unclear='user 10.0.0.1 from 192.0.2.1';"
      "{ lines 499 \"$unclear\"; lines 501 \"$clear\"; lines 300000 \"$unclear\"; } >odd;"
      "{ lines 500 \"$clear\"; lines 500 \"$unclear\"; lines 300000 \"$clear\"; } >rule");
  for (const std::string threads : {"1", "4"}) {
    EXPECT_EQ(out("hashcut top --ip odd -t " + threads), "501\t192.0.2.1\n");
    EXPECT_THAT(err, AllOf(HasSubstr("300499"), HasSubstr("odd:1 ")));
    EXPECT_THAT(refusal(1, "hashcut top --ip rule -t " + threads), AllOf(HasSubstr("rule:501"), HasSubstr("-f 4")));
  }
  EXPECT_THAT(refusal(1, "hashcut top --ip < <(yes 'a 10.0.0.1 10.0.0.2')"), HasSubstr("-f 3"));
}

}  // namespace
}  // namespace hashcut::test
