// Two different keys never merge, although some are written as JSON strings.
#include <fmt/format.h>

#include "tests/support/example.h"

namespace hashcut::test {
namespace {

using Quoting = Example;

TEST_F(Quoting, APartCannotPassForTheStringOfAnother) {
  folder.write("in", "x\ty,c\n\"x\\ty\",c\n\"\\\"x\\\\ty\\\"\",c\n");
  EXPECT_EQ(out("hashcut distinct --total -d , -f 1,2 in"), "3\n");
  EXPECT_EQ(out("hashcut count -d , -f 1,2 in | hashcut count --counted | cut -f 1"), "1\n1\n1\n");
  EXPECT_EQ(out("hashcut distinct --total -i -d , -f 1,2", "x\ty,c\n\"X\\Ty\",c\n"), "2\n");
}

TEST_F(Quoting, CountsGiveBackEveryKey) {
  folder.write("json", R"({"k":"a\nb"})"
                       "\n"
                       R"({"k":"\"a\\nb\""})"
                       "\n");
  folder.write("lines", "\"a\\nb\"\n\"\\\"a\\\\nb\\\"\"\na\r\r\na\n");
  for (const std::string input : {"-j k json", "lines"}) {
    const std::string counts = out("hashcut count " + input);
    EXPECT_EQ(out("hashcut count --counted", counts), counts);
  }
  EXPECT_EQ(out("{ hashcut count -j k json; hashcut count lines; } | hashcut count --counted | cut -f 1"),
            "2\n1\n1\n1\n1\n");
  EXPECT_EQ(out("hashcut count --raw lines | hashcut distinct --counted --raw --order key"),
            out("LC_ALL=C sort lines"));
}

TEST_F(Quoting, OtherTextIsPrintedAsItIs) {
  EXPECT_EQ(out("hashcut distinct", "\"a\\nb\"\n"), "\"a\\nb\"\n");
  EXPECT_EQ(out("hashcut count", "\"a\\\\nb\"\n\"plain\"\n"), "1\t\"a\\\\nb\"\n1\t\"plain\"\n");
}

// A line with a tab has the stored bytes of both keys.
TEST_F(Quoting, FiltersAndPartsKeepTheirHashes) {
  folder.write("parts", "\"x\\ty\",c\n");
  folder.write("line", "\"x\\ty\"\tc\n");
  EXPECT_EQ(out("hashcut bloom build --fpr 1e-9 -o f line; hashcut bloom query --total -d , -f 1,2 f parts"), "1\n");
  const auto part = [&](const char* job) {
    return out(fmt::format("rm -rf p; hashcut split -n 500 -o p {}; find p -type f ! -empty", job));
  };
  EXPECT_EQ(part("-d , -f 1,2 parts"), part("line"));
  EXPECT_EQ(part("--counts -d , -f 1,2 parts"), part("line"));
}

}  // namespace
}  // namespace hashcut::test
