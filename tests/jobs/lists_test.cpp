// The LIST of `filter`, as people have it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/example.h"
#include "tests/support/parser_checks.h"
#include "tests/support/random.h"

namespace hashcut::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class AddressLists : public Example {
 protected:
  void SetUp() override {
    out("for n in 9 10 64 127 128 200 201; do echo 192.0.2.$n; done >log; echo 2001:db8::7 >>log");
  }

  std::string listed(const std::string& list, const std::string& options = {}) {
    return out("cat >list; hashcut filter --ip --in list log " + options + " | sed 's/.*[.:]//' | xargs", list);
  }
  std::string refused(const std::string& list) {
    return refusal(1, "cat >list; hashcut filter --ip --not-in list log", list);
  }
};

TEST_F(AddressLists, HoldRangesInManyForms) {
  for (const char* list :
       {"192.0.2.10-192.0.2.200", "192.0.2.10 - 192.0.2.200 , 000 , note", "A-Net:192.0.2.10-192.0.2.200",
        "from,to,land\n\"192.0.2.10\",\"192.0.2.200\",AU", "7\t192.0.2.10\t192.0.2.200\t24",
        "# 10.0.0.1\n; old\n192.000.002.010 192.000.002.200 # was 10.0.0.1"}) {
    EXPECT_EQ(listed(list), "10 64 127 128 200\n") << list;
  }
  for (const char* list : {"192.0.2.64 255.255.255.192", "192.0.2.64/255.255.255.192", "deny 192.0.2.64/26;",
                           "192.0.2.64 netmask 255.255.255.192", "192.0.2.64/26 ; SBL 1", "\"192.0.2.64/26\",x",
                           R"([{"ip":"192.0.2.64\/26"}])"}) {
    EXPECT_EQ(listed(list), "64 127\n") << list;
  }
  EXPECT_EQ(listed("2001:db8::1-2001:db8::ff\ndeny 192.0.2.9;\n192.0.2.10:80\n192.0.2.64 # 192.0.2.127\n"),
            "9 10 64 7\n");
  EXPECT_EQ(listed("::/0"), "7\n");
}

TEST_F(AddressLists, TheOtherEntriesTellANetmaskFromTheEndOfARange) {
  EXPECT_EQ(listed("192.0.2.200,255.255.255.255\n"), "200\n");
  EXPECT_EQ(listed("192.0.2.9,192.0.2.9\n192.0.2.200,255.255.255.255\n"), "9 200 201\n");
}

TEST_F(AddressLists, ColumnsThatAreNoRangesAreRefused) {
  for (const char* list : {"192.0.2.9,192.0.2.10\n192.0.2.200,192.0.2.64\n", "192.0.2.9,192.0.2.10\n192.0.2.200\n",
                           "192.0.2.9,x,192.0.2.10\n", R"(["192.0.2.9","192.0.2.200"])"}) {
    EXPECT_THAT(refused(list), HasSubstr("--list-key")) << list;
  }
  EXPECT_EQ(listed("192.0.2.9,192.0.2.10\n192.0.2.200,192.0.2.64\n", "--list-key 2"), "10 64\n");
  EXPECT_EQ(listed("src,dst\n192.0.2.9,192.0.2.64/26\n", "--list-key dst"), "64 127\n");
}

TEST_F(AddressLists, ALineThatCannotBeReadIsAnError) {
  for (const char* line : {"192.0.2.*", "192.0.2.10-200", "192.0.2.10 - 200", "192.0.2.200-192.0.2.10", "192.0.2.0/33",
                           "192.0.2.10,192.0.2.300", "example.com", "192.0.2.10-2001:db8::1", "192.0.2.0\\24"}) {
    const std::string list = fmt::format("192.0.2.9\n{}\n", line);
    EXPECT_THAT(refused(list), AllOf(HasSubstr("list:2"), HasSubstr("--invalid skip"))) << line;
    EXPECT_EQ(listed(list, "--invalid skip"), "9\n") << line;
  }
  EXPECT_THAT(refused("192.0.2.*\n192.0.2.9\n"), HasSubstr("list:1"));
}

TEST_F(AddressLists, AnErrorPageIsNoEmptyList) {
  for (const char* page : {"404: Not Found", "Forbidden\n", "<script>retry()</script>\n"}) {
    EXPECT_THAT(refused(page), HasSubstr("list:1")) << page;
  }
  EXPECT_EQ(listed("IP address,reason\n"), "\n");
}

TEST(ListEntries, HoldOnlyAddressesThatTheirLineHas) {
  Random random(1);
  for (uint64_t round = 0; round < effort(20'000, 2'000'000); ++round) {
    ASSERT_EQ(check_list_entry(random.text({"192.0.2.1", "192.0.2.9", "255.255.0.0", "2001:db8::1", "::", "-", " ", ",",
                                            "/", "24", "#", "x", ":", "\""},
                                           6)),
              "");
  }
}

using KeyLists = Example;

TEST_F(KeyLists, MayBeLikeTheInput) {
  folder.write("all", "id,v\n1,a\n2,b\n");
  for (const char* list : {"1\n", "id\n\"1\"\n", "v;ID\na;1\n", "Export\n\nv\tid\nx\t1\n", "1\nid\n"}) {
    EXPECT_EQ(out("hashcut filter -c id --not-in - all", list), "id,v\n2,b\n") << list;
  }
  EXPECT_EQ(out("hashcut filter -c id,v --in - all", "v,id\nb,2\nb,1\n"), "id,v\n2,b\n");
  EXPECT_EQ(out("hashcut filter -c id,v --in - all", "2\tb\n1\tb\n"), "id,v\n2,b\n");
  folder.write("json", "{\"id\":1}\n{\"id\":2}\n");
  EXPECT_EQ(out("hashcut filter -j id --not-in - json", "[{\"id\": 1}]"), "{\"id\":2}\n");
  EXPECT_EQ(out("hashcut filter -c id --not-in json --list-key id all"), "id,v\n");
}

TEST_F(KeyLists, ThatCouldMatchNothingNameTheOptionThatHelps) {
  folder.write("all", "id,v\n1,a\n2,b\n");
  folder.write("users", "user;since\n2;2020\n");
  EXPECT_THAT(refusal(1, "hashcut filter -c id --in users all"), HasSubstr("--list-key"));
  EXPECT_EQ(out("hashcut filter -c id --in users --list-key user all"), "id,v\n2,b\n");
  EXPECT_EQ(out("hashcut filter -c id --in users --list-key 1 all"), "id,v\n2,b\n");
  EXPECT_EQ(out("hashcut filter -c id --in users --list-key 0 all"), "id,v\n");
  EXPECT_THAT(refusal(1, "hashcut filter -d , -f 1 --not-in all all"), HasSubstr("--list-key"));
  EXPECT_EQ(out("hashcut filter -d , -f 1 --not-in all --list-key 1 all"), "");
}

TEST_F(KeyLists, OfAnotherStructureAreRefused) {
  folder.write("table", "id,v\n1,a\n");
  folder.write("json", "{\"id\":1}\n");
  for (const char* list : {"user,x\n1,1\n2,2\nTotal: 2\n", "[\"1\"]", "{\"id\":1}\n", "\"user\"\n\"1\"\n"}) {
    EXPECT_THAT(refusal(1, "hashcut filter -c id --in - table", list), HasSubstr("--list-key")) << list;
  }
  for (const char* list : {"id,x\n1,1\n", "[\"1\"]"}) {
    EXPECT_THAT(refusal(1, "hashcut filter -j id --in - json", list), HasSubstr("--list-key")) << list;
  }
  EXPECT_EQ(out("hashcut filter -j id --in - json", "a,b\nc,d\n1\n"), "{\"id\":1}\n");
}

TEST_F(KeyLists, MayBeWhatDistinctPrints) {
  folder.write("all", "k\n\"x\ny\"\n\"\"\"x\\ny\"\"\"\n");
  EXPECT_EQ(out("hashcut distinct -c k all | hashcut filter -c k --not-in - all"), "k\n");
  EXPECT_EQ(out("head -n 3 all | hashcut distinct -c k | hashcut filter -c k --in - all"), "k\n\"x\ny\"\n");
}

TEST_F(KeyLists, MayBeCounts) {
  folder.write("all", "k\na b\n\"x\ny\"\nc\na b\n\"x\ny\"\n");
  EXPECT_THAT(refusal(1, "hashcut count -c k --min 2 all >busy; hashcut filter -c k --in busy all"),
              HasSubstr("--list-key 2"));
  EXPECT_EQ(out("hashcut filter -c k --not-in busy --list-key 2 all"), "k\nc\n");
  EXPECT_EQ(out("hashcut filter --in busy all"), "");
  EXPECT_THAT(err, HasSubstr("--list-key 2"));
}

}  // namespace
}  // namespace hashcut::test
