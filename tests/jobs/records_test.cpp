// How files become records.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/example.h"

namespace hashcut::test {
namespace {

using namespace std::string_literals;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using Records = Example;

TEST_F(Records, LineEndsMarksAndEmptyLinesAreNoPartOfAKey) {
  EXPECT_EQ(out("hashcut count", "\xef\xbb\xbfx\r\n\r\n\ny\nx"), "2\tx\n1\ty\n");
  EXPECT_EQ(out("hashcut count", "x\n\xef\xbb\xbfx\n"), "1\tx\n1\t\xef\xbb\xbfx\n");
  EXPECT_EQ(out("hashcut count", "\0\0x\n\0\n\0\r\nx\nx\0\n"s), "2\tx\n1\tx\0\n"s);
  EXPECT_EQ(out("hashcut distinct", " \n \n"), " \n");
  for (const char* nothing : {"", "\n", "\r\n", "\xef\xbb\xbf", "\xff\xfe"})
    EXPECT_EQ(out("hashcut count", nothing), "");
}

TEST_F(Records, ALastLineNeverJoinsTheNextFile) {
  folder.write("a", "1\n2");
  EXPECT_EQ(out("gzip <a >z; hashcut count a z - a", "1\n2"), "4\t1\n4\t2\n");
}

TEST_F(Records, AFileOnStandardInputIsReadFromWhereItStands) {
  folder.write("in", "first\nb\nb\nc\n");
  EXPECT_EQ(out("hashcut distinct --rows <in"), "first\nb\nc\n");
  EXPECT_EQ(out("{ read -r; hashcut distinct --rows; } <in"), "b\nc\n");
  EXPECT_EQ(out("gzip -k in; hashcut once --rows <in.gz"), "first\nc\n");
  EXPECT_THAT(refusal(1, "hashcut once --int <in"), HasSubstr("standard input:1"));
}

TEST_F(Records, AHoleLongerThanTheBudgetIsSkipped) {
  EXPECT_EQ(out("echo x >log; truncate -s 40M log; printf 'x\\ny\\n' >>log; hashcut count -m 16M log"), "2\tx\n1\ty\n");
  EXPECT_EQ(out("cat log | hashcut distinct --rows -m 16M"), "x\ny\n");
  EXPECT_EQ(out("hashcut distinct --rows -m 16M log"), "x\ny\n");
  EXPECT_EQ(out("truncate -s 60M log; hashcut count -m 16M log"), "2\tx\n1\ty\n");
}

TEST_F(Records, Utf16IsKnownByItsMarkAndOtherEncodingsByName) {
  EXPECT_EQ(out("hashcut distinct", "\xff\xfe\xe9\0\r\0\n\0b\0"s), "é\nb\n");
  EXPECT_EQ(out("gzip | hashcut distinct --rows", "\xfe\xff\0\xe9\0\n\xd8\x3d\xde\x00"s), "é\n😀\n");
  EXPECT_EQ(out("hashcut distinct --encoding latin1", "caf\xe9\n"), "café\n");
  EXPECT_EQ(out("hashcut distinct", "caf\xe9\n"), "caf\xe9\n");
  EXPECT_THAT(refusal(1, "cat >odd; hashcut count odd", "\xff\xfex\0y"s), HasSubstr("odd"));
  EXPECT_THAT(refusal(2, "hashcut count --encoding klingon", "x\n"), HasSubstr("klingon"));
}

TEST_F(Records, Utf32IsKnownByItsMark) {
  for (const std::string order : {"LE", "BE"}) {
    EXPECT_EQ(out("iconv -f UTF-8 -t UTF-32" + order + " >in; hashcut count in", "\xef\xbb\xbfé\né\n"), "2\té\n");
  }
}

TEST_F(Records, MayAllEndInABareCarriageReturn) {
  EXPECT_EQ(out("hashcut distinct -c b", "a,b\r1,\"x\ny\"\r2,z\r"), "\"x\\ny\"\nz\n");
  EXPECT_EQ(out("cat >list; echo b | hashcut filter --in list", "a\rb"), "b\n");
  EXPECT_EQ(out("seq 300000 | tee n | tr '\\n' '\\r' >in; hashcut distinct --rows in | cmp - n"), "");
  EXPECT_THAT(refusal(1, "printf x >>in; hashcut once --int in"), HasSubstr("in:300001"));
  EXPECT_EQ(out("hashcut count --total", "50%\r100%\ndone\n"), "2\n");
  EXPECT_EQ(out("hashcut count --total --raw", "a\rb\r"), "1\n");
}

TEST_F(Records, RawTidiesNothing) {
  folder.write("odd", "\xef\xbb\xbfx\r\n\nx\n\n\0x\nx\r\nx\0y\nx"s);
  EXPECT_EQ(out("hashcut distinct --raw --order key odd"), out("LC_ALL=C sort -u odd"));
  EXPECT_EQ(out("gzip <odd | hashcut top -n 2 --raw"), "2\t\n2\tx\n");
  EXPECT_EQ(out("hashcut distinct --raw", "\xff\xfex\0\n"s), "\xff\xfex\0\n"s);
}

TEST_F(Records, MayEndInNul) {
  EXPECT_EQ(out("hashcut count -z", "a\nb\0c\0a\nb"s), "2\ta\nb\0"s + "1\tc\0"s);
  EXPECT_EQ(out("hashcut distinct -z --rows -f 1", "a 1\0a 2\0b 3"s), "a 1\0b 3\0"s);
}

TEST_F(Records, EachFileHasItsOwnHeader) {
  folder.write("a", "id\n1\n2\n");
  EXPECT_EQ(out("hashcut count --header --int a - a", "id\n2\n"), "3\t2\n2\t1\n");
  EXPECT_EQ(out("hashcut distinct --header --rows a a"), "id\n1\n2\n");
  EXPECT_EQ(out("hashcut count --header", "\n\nid\nx\n"), "1\tx\n");
}

TEST_F(Records, ConditionsRuleRecordsOutWithoutATally) {
  folder.write("log", "a GET 200\nb GET 404\nc PUT 404\nd\n");
  EXPECT_EQ(out("hashcut distinct -f 1 --match 'T 4' --exclude ^c log"), "b\n");
  EXPECT_EQ(out("hashcut distinct -f 1 --where 3=404 --where '2!=GET' log"), "c\n");
  EXPECT_EQ(out("hashcut distinct -f 2 --exclude ^d --exclude PUT log"), "GET\n");
  EXPECT_EQ(err, "");
  EXPECT_EQ(out("hashcut distinct --match '4$'", "a 404\r\nb 200\r\n"), "a 404\n");
  EXPECT_EQ(out("hashcut distinct --match nowhere log"), "");
  EXPECT_THAT(err, HasSubstr("log"));
}

TEST_F(Records, PackedIntegersHaveEveryWidthAndSign) {
  folder.write("packed", "\xff\xff\xff\xff\xff\xff\xff\xff\x01\0\0\0\0\0\0\0"s);
  EXPECT_EQ(out("hashcut distinct --binary u32 packed"), "0\n1\n4294967295\n");
  EXPECT_EQ(out("hashcut distinct --binary i32 packed"), "-1\n0\n1\n");
  EXPECT_EQ(out("hashcut distinct --binary u64 packed"), "1\n18446744073709551615\n");
  EXPECT_EQ(out("gzip packed; hashcut distinct --binary i64 packed.gz"), "-1\n1\n");
  EXPECT_EQ(out("hashcut distinct --binary u32", "\x1f\x8b\x08\0"s), "559903\n");
  EXPECT_THAT(refusal(1, "cat >odd; hashcut distinct --binary u32 odd", "12345"), HasSubstr("odd"));
  EXPECT_THAT(refusal(1, "cat odd | hashcut distinct --binary u32"), HasSubstr("standard input"));
}

TEST_F(Records, CountsRollUp) {
  EXPECT_EQ(out("hashcut count --counted", "2\ta\tb\n4294967295\ta\tb\n1\tc\n"), "4294967297\ta\tb\n1\tc\n");
  EXPECT_EQ(out("hashcut count --counted --raw", "2\t\n3\t\n"), "5\t\n");
  EXPECT_EQ(out("hashcut once --counted --int", "1\t5\n2\t6\n1\t7\n1\t7\n"), "5\n");
  EXPECT_EQ(out("hashcut count --mask 24 | hashcut count --counted --mask 16", "10.1.1.1\n10.1.2.1\n"),
            "2\t10.1.0.0/16\n");
  EXPECT_EQ(out("hashcut count -c k | hashcut count --counted", "k\n\"x\ny\"\n"), "1\t\"x\\ny\"\n");
  EXPECT_THAT(refusal(1, "cat >sums; hashcut count --counted sums", "1\ta\nmany\tb\n"), HasSubstr("sums:2"));
}

TEST_F(Records, CountedNetworksSortAmongAddresses) {
  for (const std::string strategy : {"bitmap", "hash"}) {
    EXPECT_EQ(out("hashcut distinct --counted --ip --strategy " + strategy, "1\t11.0.0.1\n1\t10.0.0.0/8\n1\t9.0.0.1\n"),
              "9.0.0.1\n10.0.0.0/8\n11.0.0.1\n");
  }
}

TEST_F(Records, ADirectoryIsItsFilesInByteOrder) {
  for (const char* name : {"b", "a/z", "a.1", "B"}) folder.write("logs/"s + name, name);
  EXPECT_EQ(out("hashcut distinct logs"), "B\na.1\na/z\nb\n");
  EXPECT_EQ(out("mkdir empty; hashcut distinct empty", "standard input\n"), "");
}

TEST_F(Records, ADamagedArchiveGivesNoPartialAnswer) {
  for (const std::string codec : {"gzip", "zstd", "xz -1", "bzip2"}) {
    EXPECT_EQ(out(fmt::format("(printf 'a\\nb' | {0}; echo c | {0}) | hashcut distinct", codec)), "a\nbc\n");
    EXPECT_THAT(refusal(1, "seq 50000 | " + codec + " | head -c -3 >cut; hashcut distinct cut"), HasSubstr("cut"));
  }
}

TEST_F(Records, MayBeASixteenthOfTheBudget) {
  const std::string longest(1 << 20, 'x');
  folder.write("fits", "a\n" + longest + "\r\nb\n" + longest);
  folder.write("over", "a\n" + longest + "xxx\nb\n");
  EXPECT_EQ(out("hashcut count -m 16M fits | cut -c 1-4"), "2\txx\n1\ta\n1\tb\n");
  EXPECT_EQ(out("cat fits | hashcut count -m 16M | cut -c 1-4"), "2\txx\n1\ta\n1\tb\n");
  EXPECT_THAT(refusal(1, "hashcut count -m 16M over"), ContainsRegex("over.*--memory"));
  EXPECT_THAT(refusal(1, "gzip -k over; hashcut count -m 16M over.gz"), ContainsRegex("over.gz.*--memory"));
  EXPECT_EQ(out("hashcut count --total -m 17M over"), "3\n");
}

TEST_F(Records, WithNoKeyAreTalliedOnce) {
  folder.write("log", "a 1\n\nb\nc 2\nd\n");
  EXPECT_EQ(out("hashcut distinct -f 2 log"), "1\n2\n");
  EXPECT_THAT(err, ContainsRegex("^hashcut: [^\n]*2[^\n]*log:3[^\n]*\n$"));
  EXPECT_THAT(refusal(1, "hashcut distinct -f 2 --invalid fail log"), HasSubstr("log:3"));
  EXPECT_THAT(refusal(1, "hashcut distinct -f 3 log"), HasSubstr("log"));
  EXPECT_THAT(refusal(1, "cat >short; hashcut intersect -f 2 log short", "x\n"), HasSubstr("short"));
}

TEST_F(Records, TheEarliestBadLineIsNamed) {
  out("seq 1000 >good; { seq 400000; echo bad; seq 400000; echo worse; } >n; gzip -1k n; echo worst >last");
  for (const std::string threads : {"1", "4"}) {
    EXPECT_THAT(refusal(1, "hashcut once --int good n last -t " + threads), HasSubstr("n:400001"));
    EXPECT_THAT(refusal(1, "hashcut once --int good n.gz last -t " + threads), HasSubstr("n.gz:400001"));
    EXPECT_EQ(out("hashcut distinct --total --int --invalid skip n last -t " + threads), "400000\n");
    EXPECT_THAT(err, ContainsRegex("3.*n:400001"));
  }
}

TEST_F(Records, AMessageNeverHoldsTheirControlCharacters) {
  EXPECT_THAT(refusal(1, "hashcut once --int", "\x1b[2Jx\n"), Not(HasSubstr("\x1b")));
  EXPECT_THAT(refusal(1, "hashcut once -c id", "\x1b[2Jx,y\n"), Not(HasSubstr("\x1b")));
  EXPECT_LT(refusal(1, "hashcut once --int", std::string(100'000, 'x')).size(), 1000);
}

TEST_F(Records, BlanksAroundAnOperatorAreDroppedIfOneStandsBeforeIt) {
  folder.write("in", "a,200\nb,500\nc, 200\n");
  EXPECT_EQ(out("hashcut distinct -d , -f 1 --where '2 != 200' in"), "b\nc\n");
  EXPECT_EQ(out("hashcut distinct -d , -f 1 --where '2= 200' in"), "c\n");
  EXPECT_EQ(out("hashcut distinct --total -d , -f 1 --where '9!=200' in"), "3\n");
  EXPECT_THAT(err, HasSubstr("field \"9\""));
}

}  // namespace
}  // namespace hashcut::test
