// How a part of a record is chosen.
#include <gmock/gmock.h>

#include "tests/support/example.h"

namespace hashcut::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Fields = Example;
using Csv = Example;
using W3c = Example;
using JsonLines = Example;
using Regex = Example;

TEST_F(Fields, SplitAsAwkDoes) {
  EXPECT_EQ(out("hashcut distinct -f 2", " \ta  b\tc\n"), "b\n");
  EXPECT_EQ(out("hashcut distinct -f -1", "a b c  \r\n"), "c\n");
  EXPECT_EQ(out("hashcut distinct -f -3", "a b c\nd e\n"), "a\n");
  EXPECT_EQ(out("hashcut distinct -f 0", " a b\n"), " a b\n");
  EXPECT_EQ(out("hashcut distinct -f 3,1", "a b c\n"), "c\ta\n");
}

TEST_F(Fields, SplitAtEachDelimiter) {
  EXPECT_EQ(out("hashcut distinct -d : -f 3", "a::c d:e\n"), "c d\n");
  EXPECT_EQ(out(R"(hashcut distinct -d '\t' -f 2)", "a b\tc d\n"), "c d\n");
  EXPECT_EQ(out("hashcut distinct -d ' ' -f 3", "a  b\n"), "b\n");
  EXPECT_EQ(out("hashcut distinct -d , -f 1", "\"a,b\"\n"), "\"a\n");
}

TEST_F(Fields, APartWithATabCannotPassForTwo) {
  EXPECT_EQ(out("hashcut distinct -d , -f 1,2", "a\tb,c\na,b\tc\n"), "\"a\\tb\"\tc\na\t\"b\\tc\"\n");
}

TEST_F(Fields, MayBeQuoted) {
  const char* line = R"(a [2 Jan] "GET /\" x" "open to the end)";
  EXPECT_EQ(out("hashcut distinct -q -f 2", line), "2 Jan\n");
  EXPECT_EQ(out("hashcut distinct -q -f 3", line), "GET /\\\" x\n");
  EXPECT_EQ(out("hashcut distinct -q -f -1", line), "open to the end\n");
  EXPECT_EQ(out("hashcut distinct -q -f 2", "\"ends in \\\\\" x\n"), "x\n");
  EXPECT_EQ(out("hashcut distinct -q -d , -f 2", "\"a,\nb\",\"c \"\"d\"\"\"\n"), "c \"d\"\n");
}

TEST_F(Fields, EachOperandMayHaveItsOwn) {
  folder.write("a", "x 1\ny 2\nz 3\n");
  EXPECT_EQ(out("hashcut intersect -f 2 -f 1 a -", "2 x\n3 y\n"), "2\n3\n");
  EXPECT_EQ(out("hashcut intersect -f 2 -f 1 --match '[xy]' --match . a -", "2 x\n3 y\n"), "2\n");
}

TEST_F(Csv, IsReadAsSpreadsheetsSaveIt) {
  for (const char* table :
       {"name,id\n\"Lee, A\",7\nKim,7", "\xef\xbb\xbf\"name\";\" ID \"\r\nLee, A;\"7\"\r\n;\r\nKim;7\r\n",
        "Export, January\n\nname\tId\nLee\t7\nKim\t7\n", "Title,,\n,,\nid,,x\n7,,\n7\n", "name|id\nLee|7\nKim|7\n",
        "id\n7\n\"7\"\n", "Title\nid\n7\n7\n"}) {
    EXPECT_EQ(out("hashcut count -c id", table), "2\t7\n") << table;
  }
  EXPECT_EQ(out("hashcut count -d : -c id", "a,id:id\n1,2:7\n"), "1\t7\n");
}

TEST_F(Csv, EachFileHasItsOwnColumns) {
  folder.write("a", "id,name\n1,ann\n");
  EXPECT_EQ(out("hashcut count -c name,id a -", "name;id\nann;1\n"), "2\tann\t1\n");
  EXPECT_EQ(out("hashcut count -c id /dev/null a -", "id,name\n"), "1\t1\n");
}

TEST_F(Csv, AMissingNameListsTheColumns) {
  EXPECT_THAT(refusal(1, "hashcut count -c email", "Address,channel\nx,email\n"),
              AllOf(HasSubstr("email"), HasSubstr("Address"), HasSubstr("channel")));
  EXPECT_THAT(refusal(1, "hashcut count -c a --where nothing=1", "a,b\n1,2\n"), HasSubstr("nothing"));
  EXPECT_THAT(refusal(1, "hashcut count -c id", "name\nann\nbob\n"), HasSubstr("name"));
}

TEST_F(Csv, AQuoteOpensOnlyAtTheStartOfAField) {
  EXPECT_EQ(out("hashcut distinct -c k", "k,v\n5\" disk,1\n \"x,2\n"), "5\" disk\n \"x\n");
  EXPECT_EQ(out("hashcut distinct -c k", "k,v\n\"x\r\ny\",1\r\n"), "\"x\\r\\ny\"\n");
  EXPECT_THAT(refusal(1, "cat >t; hashcut count -c k t", "k,v\n\"a\nb\",1\nc,\"open\nd,3\n"), HasSubstr("t:4"));
  EXPECT_THAT(refusal(1, "cat >t; hashcut count -c k t", "k,v\na,1\nb,\"x\ny\"z\n"), HasSubstr("t:3"));
}

TEST_F(Csv, ConditionsAndWeightsNameColumns) {
  EXPECT_EQ(out("hashcut count -c who --where 'state=a,b' --weight Bytes", "who,state,bytes\nx,\"a,b\",5\nx,c,7\n"),
            "5\tx\n");
  EXPECT_EQ(out("hashcut count -c who --where 2=", "who,state\nx,\ny,c\n"), "1\tx\n");
}

TEST_F(W3c, EachFieldsLineIsTheHeaderFromThereOn) {
  folder.write("log",
               "#Software: IIS 10.0.0.1\n#Fields: s-ip c-ip uri\n10.0.0.1 192.0.2.1 /a\n"
               "#Date: today\n#Fields: uri c-ip\n\"/b c\" 192.0.2.1\n/d e\t192.0.2.2\n");
  EXPECT_EQ(out("hashcut count --ip log"), "2\t192.0.2.1\n1\t192.0.2.2\n");
  EXPECT_EQ(err, "");
  EXPECT_EQ(out("hashcut distinct -c URI log"), "/a\n/b c\n/d e\n");
  EXPECT_EQ(out("hashcut distinct --total -f 1 log"), "3\n");
  EXPECT_EQ(out("hashcut distinct --total log"), "7\n");
  EXPECT_EQ(out("hashcut distinct --rows --ip log"),
            "#Fields: s-ip c-ip uri\n10.0.0.1 192.0.2.1 /a\n#Fields: uri c-ip\n/d e\t192.0.2.2\n");
  EXPECT_THAT(refusal(1, "hashcut count -c port log"), HasSubstr("s-ip"));
}

TEST_F(JsonLines, PathsReachEveryScalar) {
  folder.write("j", R"({"a":{"b":"x\u00e9\"","n":1.50},"tags":[true,-7],"id.orig_h":"h","0":{"c.d":{"e":1}}})");
  EXPECT_EQ(out("hashcut distinct -j a.b j"), "xé\"\n");
  EXPECT_EQ(out("hashcut distinct -j id.orig_h,tags.1,tags.0,a.n j"), "h\t-7\ttrue\t1.50\n");
  EXPECT_EQ(out("hashcut distinct -j 0.c.d.e j"), "1\n");
  EXPECT_EQ(out("hashcut distinct -j k", R"({"\u006b":"escaped name"})"), "escaped name\n");
  EXPECT_EQ(out("hashcut distinct --int -j n", "{\"n\":18446744073709551615 }\n{\"n\":\"-3\"}"),
            "-3\n18446744073709551615\n");
}

TEST_F(JsonLines, WhatIsAbsentOrBrokenHasNoKey) {
  for (const std::string line : {R"({"k":null})", R"({"k":""})", R"({"k":{}})", R"({"k":[1]})", R"({"x":1})", "[1]",
                                 "7", "text", R"({"k":"cut)", R"({"k":"a","rest":)", R"({"k":tru})", R"({"k":12x})"}) {
    EXPECT_EQ(out("cat >j; hashcut distinct -j k j", "{\"k\":1}\n" + line), "1\n") << line;
    EXPECT_THAT(err, HasSubstr("j:2")) << line;
  }
}

TEST_F(JsonLines, ConditionsAndWeightsArePaths) {
  EXPECT_EQ(out("hashcut count -j u --where r.status=404 --weight size",
                "{\"size\":5,\"r\":{\"status\":404},\"u\":\"x\"}\n{\"u\":\"x\",\"r\":{\"status\":200},\"size\":7}\n"),
            "5\tx\n");
}

TEST_F(Regex, TakesTheFirstMatchOrItsGroups) {
  EXPECT_EQ(out("hashcut distinct -e '[0-9]+'", "a 12 34\nnone\n"), "12\n");
  EXPECT_EQ(err, "");
  EXPECT_EQ(out(R"(hashcut distinct -e '(\w+)=(\d{1,3})')", "x k=12 l=3\n"), "k\t12\n");
  EXPECT_EQ(out("hashcut distinct -e 'u=(.*);'", "u=caf\xe9;\nu=café;\n"), "caf\xe9\ncafé\n");
  EXPECT_THAT(refusal(2, "hashcut distinct -e '(open'"), HasSubstr("(open"));
}

TEST_F(Fields, EachOperandMayBeReadInItsOwnWay) {
  folder.write("a", "caf\xe9,x\n");
  folder.write("b", "y;café\n");
  EXPECT_EQ(out("hashcut intersect -d , -f 1 --encoding latin1 -d ';' -f 2 --encoding utf-8 a b"), "café\n");
  EXPECT_EQ(out("hashcut distinct -d , -d ';' -f 1 b"), "y\n");
  EXPECT_THAT(refusal(2, "hashcut intersect -d , -d ';' -f 1 a b b"), HasSubstr("--delimiter"));
}

TEST_F(Csv, AQuoteBetweenTabsIsTextUnlessItIsInOrder) {
  folder.write("inches", "size\tid\n\"5 inch\t1\nplain\t2\n6\"\t3\n");
  EXPECT_EQ(out("hashcut distinct -c id inches"), "1\n2\n3\n");
  EXPECT_EQ(out("hashcut distinct -q -c id inches"), "3\n");
  EXPECT_EQ(out("hashcut distinct -c t", "id\tt\n1\t\"Hi\" there\n2\t\"a\" and \"b\"\n3\t\"open\n"),
            "\"Hi\" there\n\"a\" and \"b\"\n\"open\n");
  EXPECT_EQ(out("hashcut distinct -c t", "id\tt\n1\t\"say \"\"hi\"\"\"\n2\t\"two\nlines\"\r\n3\t\"a\tb\"\n"),
            "say \"hi\"\n\"two\\nlines\"\na\tb\n");
}

TEST_F(Csv, ALongCellBetweenTabsIsQuotedOrAnError) {
  out("{ printf 't\\tid\\n\"'; seq 100000; } >start");
  EXPECT_EQ(out("{ cat start; printf '\"\\t1\\nx\\t2\\n'; } | hashcut distinct -c id"), "1\n2\n");
  EXPECT_THAT(refusal(1, "{ cat start; printf 'x\\t1\\ny\\t2\\n'; } >t; hashcut distinct -c id t"), HasSubstr("t:2"));
}

// Either would take minutes if its time were quadratic.
TEST_F(W3c, HeadersMayBeWideOrFrequent) {
  out("for i in $(seq 40); do echo \"#Fields: c-ip x$i$(printf ' a%.0s' $(seq 60000))\"; echo 192.0.2.1; done >wide");
  EXPECT_EQ(out("hashcut top --ip wide"), "40\t192.0.2.1\n");
  out("head -n 2000000 < <(yes $'#Fields: a k\\nx 1\\n#Fields: k a\\n1 y') >frequent");
  EXPECT_EQ(out("hashcut top -c k frequent"), "1000000\t1\n");
}

}  // namespace
}  // namespace hashcut::test
