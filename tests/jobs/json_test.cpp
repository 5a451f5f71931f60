// JSON that is not one clean object a line.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/example.h"
#include "tests/support/parser_checks.h"
#include "tests/support/targets.h"

namespace hashcut::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Json = Example;

TEST_F(Json, RecordsMayBeElementsOrFollowOneAnother) {
  for (const char* text :
       {R"([{"k":"a"},{"k":"b","x":["]}\"\\"]},{"k":"a"}])", R"({"k":"a"}{"k":"b"} {"k":"a"})",
        "[\r\n  {\r\n    \"k\": \"a\"\r\n  },\r\n{\"k\":\"b\"}\r\n,{\"k\":\"a\"}\r\n]\r\n",
        "{\"k\":\"a\"}\n{\n\"x\":[\n{}\n],\n\"k\":\"b\"\n}\n{\"k\":\"a\"}\n",
        "{\"k\":\"a\"},\n{\"k\":\"b\"},\n{\"k\":\"a\"},\n", "[]\n[{\"k\":\"a\"}]\n[{\"k\":\"b\"},{\"k\":\"a\"}]\n",
        "web-1 | {\"k\":\"a\"}\n[INFO] [x{1}] {\"k\":\"b\"}\n10:15 F {\"k\":\"a\"}\n"}) {
    EXPECT_EQ(out("cat >j; hashcut count --invalid fail -j k j", text), "2\ta\n1\tb\n") << text;
    EXPECT_EQ(out("gzip <j | hashcut count --invalid fail -j k"), "2\ta\n1\tb\n") << text;
  }
  EXPECT_EQ(out("hashcut count -j k", "[]"), "");
}

TEST_F(Json, ARecordThatIsCutAfterACommaCostsNoOther) {
  EXPECT_EQ(out("hashcut count -j k", "{\n \"k\": 1,\n{\n \"k\": 2\n}\n{\n \"k\": 3\n}\n"), "1\t2\n1\t3\n");
}

TEST_F(Json, TwoRecordsOnALineAreFoundFarIntoAFile) {
  out(R"(seq -f '{"k":%.0f}' 90000 >one; { head -c -1 one; tr -d '\n' <one | head -c 8893; echo; cat one; } >j)");
  EXPECT_EQ(out("hashcut count --invalid fail -j k j | cut -f 1 | uniq -c | xargs"), "1000 3 89000 2\n");
  EXPECT_EQ(out("hashcut filter -j k --not-in /dev/null j | cmp - <(cat one; head -n 1000 one; cat one)"), "");
}

TEST_F(Json, LinesThatAreArraysAreRecordsUnderAnIndex) {
  EXPECT_EQ(out("hashcut count -j 1", "[1,\"a\"]\n[2,\"a\"]\n"), "2\ta\n");
  EXPECT_EQ(out("hashcut count -j 0.k", "[{\"k\":1},{\"k\":2}]\n"), "1\t1\n");
  EXPECT_EQ(out("hashcut count -j 1", "[\n[1,\"a\"],\n[2,\"a\"]\n]\n"), "2\ta\n");
}

TEST_F(Json, RecordsMayLieAtAPath) {
  const char* page = R"({"x":{"items":[{"k":0}]},"data":{"n":"[","items":[{"k":1},{"k":1}],"y":[{"k":0}]}})";
  EXPECT_EQ(out("cat >j; cat j j | hashcut count --records data.items -j k", page), "4\t1\n");
  EXPECT_EQ(out("hashcut count --records 1.a -j k", R"([{"a":[{"k":0}]},{"a":[{"k":1}]}])"), "1\t1\n");
  for (const char* path : {"items", "data", "data.n"}) {
    EXPECT_THAT(refusal(1, fmt::format("hashcut count --records {} -j k j", path)), HasSubstr("no array"));
  }
  EXPECT_THAT(refusal(1, "hashcut count -j k j"), HasSubstr("--records"));
  EXPECT_THAT(refusal(2, "hashcut count --records data j"), HasSubstr("-j"));
}

TEST_F(Json, ElementsArePrintedWithoutTheirArray) {
  const char* text = "[{\"k\":1},\n {\n  \"k\": 2\n },{\"k\":1}]";
  EXPECT_EQ(out("hashcut distinct --rows -j k", text), "{\"k\":1}\n{\n  \"k\": 2\n }\n");
  EXPECT_EQ(out("hashcut filter -j k --in <(echo 1)", text), "{\"k\":1}\n{\"k\":1}\n");
}

TEST_F(Json, TheLimitIsOnAnElementAndMessagesNameItsLine) {
  out(R"({ echo '['; seq -f '{"k":%.0f},' 300000; echo '{"k":"x"}]'; } >j)");
  EXPECT_EQ(out("tr -d '\\n' <j | hashcut distinct --rows -m 16M -j k | wc -l"), "300001\n");
  EXPECT_THAT(refusal(1, "hashcut count --int -m 16M -j k j"), HasSubstr("j:300002:"));
}

TEST_F(Json, WhatIsCutShortIsTallied) {
  for (const char* text : {R"([{"k":1},{"k)", R"([{"k":1},)", "{\n\"k\":2\n{\n\"k\":1\n}\n",
                           "{\n\"k\":\"2\n{\n\"k\":1\n}\n", "{\"k\":2,\n{\"k\":1}\n", "{\"k\":1}\n\"x\":{\"k\":2}\n"}) {
    EXPECT_EQ(out("hashcut count -j k", text), "1\t1\n") << text;
    EXPECT_THAT(err, HasSubstr("skipped 1 ")) << text;
  }
}

TEST_F(Json, AnOddValueElsewhereCostsNoRecord) {
  for (const char* member : {R"("x":NaN)", R"("x":[-Infinity,Infinity])", R"("x":"\ud83d")", R"("\ud83d":1)",
                             "\"x\":\"Jos\xe9\"", "\"\xe9\":1"}) {
    const std::string text = fmt::format("{{{0},\"k\":\"a\"}}\n{{{0},\"k\":\"a\"}}\n{{\"k\":\"a\",{0}}}\n", member);
    EXPECT_EQ(out("hashcut count --invalid fail -j k", text), "3\ta\n") << member;
  }
  EXPECT_EQ(out("hashcut count -j k", "{\"k\":\"Jos\xe9\"}\n{\"k\":\"Jos\xe8\"}\n"), "1\tJos\xe8\n1\tJos\xe9\n");
}

TEST_F(Json, AConditionOnAPartThatNoRecordHasIsNoticed) {
  folder.write("j", "{\"u\":1,\"r\":{\"x\":0}}\n{\"u\":2,\"r\":{\"status\":500}}\n");
  EXPECT_THAT(refusal(1, "hashcut count -j u --where 'r.stauts!=200' j"),
              AllOf(HasSubstr("stauts"), HasSubstr("r.status")));
  EXPECT_THAT(refusal(1, "hashcut count -j r.Status j"), HasSubstr("did you mean \"r.status\""));
  EXPECT_EQ(out("hashcut count --total -j u --where 'colour!=red' j"), "2\n");
  EXPECT_THAT(err, HasSubstr("colour"));
  EXPECT_EQ(out("hashcut distinct -j u --where 'r.status != 500' j"), "1\n");
  EXPECT_EQ(err, "");
}

TEST(JsonCutter, GivesTheSameRecordsHoweverTheTextArrives) {
  for_each_target([](Random& random) {
    for (uint64_t round = 0; round < effort(1500, 100'000); ++round) {
      const auto pieces = {"{\"a\":[", "]}", "{",  "}", "[", "]", ",",
                           "\"",       "\\", "\n", " ", ":", "7", "{\"k\":\"a long run of words\"}"};
      std::string text;
      for (uint64_t left = random.below(30); left > 0; --left) text += pieces.begin()[random.below(pieces.size())];
      ASSERT_EQ(check_json_cutter(text), "");
    }
  });
}

}  // namespace
}  // namespace hashcut::test
