// Archives, nested codecs, and formats that are not text.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/example.h"

namespace hashcut::test {
namespace {

using namespace std::string_literals;
using testing::ContainsRegex;
using testing::HasSubstr;

class Archives : public Example {
 protected:
  // By name and through a pipe.
  void expect_from(const std::string& file, const std::string& job, const std::string& expected) {
    EXPECT_EQ(out(fmt::format("hashcut {} {}", job, file)), expected) << file;
    EXPECT_EQ(out(fmt::format("cat {} | hashcut {}", file, job)), expected) << file;
  }
};

TEST_F(Archives, StandForTheirFilesInTheirOrder) {
  out("mkdir -p d/empty __MACOSX; printf 'z\\ny' >z; echo a | gzip >d/é.gz; : >nothing; ln -s z link; ln z hard;"
      "echo junk | tee ._z __MACOSX/x d/.DS_Store; files='z nothing link ._z __MACOSX d';"
      "tar cf t.tar $files hard; tar czf t.tgz --format=pax $files; tar cf v7.tar --format=v7 $files;"
      "zstd -q t.tar; zip -qry t.zip $files; gzip -k t.zip; tar cf outer.tar t.zip;"
      "zip -qry $(zip -v | grep BZIP2_SUPPORT >/dev/null && echo -Z bzip2) b.zip $files");  // conda-forge's has none
  for (const char* file : {"t.tar", "t.tgz", "v7.tar", "t.tar.zst", "t.zip", "b.zip", "t.zip.gz", "outer.tar"}) {
    expect_from(file, "count --order input", "1\tz\n1\ty\n1\ta\n");
    expect_from(file, "distinct --rows", "z\ny\na\n");
  }
  expect_from("<(cat t.tar t.tar)", "top -n 1", "2\ta\n");
}

TEST_F(Archives, EachMemberHasItsOwnHeaderAndItsOwnLines) {
  out("printf 'id,v\\n1,a\\n' >a.csv; printf 'v;id\\nb;1\\nc;x\\n' >b.csv; zip -q t.zip a.csv b.csv; tar cf t.tar "
      "t.zip");
  expect_from("t.zip", "count -c id", "2\t1\n1\tx\n");
  EXPECT_THAT(refusal(1, "hashcut count --int -c id t.tar"), HasSubstr("t.tar:t.zip:b.csv:3:"));
  EXPECT_THAT(refusal(1, "hashcut distinct --rows -c id t.zip"), ContainsRegex("t.zip:b.csv .* t.zip:a.csv"));
}

TEST_F(Archives, ThatAreCutOrDamagedAreErrors) {
  out("seq 1000 >a; seq 2000 >b; tar cf t.tar a b; zip -q0 t.zip a b; tar czf t.tgz a b");
  for (const char* damage : {"head -c 400 t.tar", "head -c 4608 t.tar", "head -c 5000 t.tar", "head -c 6000 t.tar",
                             "head -c -30 t.zip", "head -c -4 t.tgz", "sed s/^777$/778/ t.zip", "cat t.tar b"}) {
    EXPECT_THAT(refusal(1, damage + " >bad; hashcut count bad"s), ContainsRegex("bad.*(truncated|corrupt)")) << damage;
  }
}

TEST_F(Archives, CodecsNestFourDeep) {
  for (const char* pack : {"lz4", "lz4 -BD -B4", "xz --format=lzma", "gzip | gzip", "bzip2 | lz4 | xz -1 | zstd"}) {
    out(fmt::format("seq 30000 | {} >packed", pack));
    expect_from("packed", "distinct --total", "30000\n");
  }
  EXPECT_THAT(refusal(1, "gzip <packed >deep; hashcut count deep"), ContainsRegex("deep.*4 times"));
}

TEST_F(Archives, CodecsMayBePaddedWithZeros) {
  for (const char* pack : {"gzip", "bzip2", "xz", "zstd", "lz4"}) {
    out(fmt::format("for i in 1 2; do echo a | {}; head -c 1001 /dev/zero; done >padded", pack));
    expect_from("padded", "count", "2\ta\n");
  }
}

TEST_F(Archives, OtherFormatsAreRefusedByName) {
  const std::pair<std::string, std::string> files[] = {
      {"PAR1\x15\x04", "Parquet"},      {"SQLite format 3\0\x10"s, "SQLite"},
      {"\xd4\xc3\xb2\xa1\x02", "pcap"}, {"\n\r\r\n\x1c\0\0\0\x4d\x3c\x2b\x1a"s, "pcapng"},
      {"7z\xbc\xaf\x27\x1c", "7z"},     {"Rar!\x1a\x07\x01", "rar"},
      {"\x89HCBLOOM\x01", "filter"}};
  for (const auto& [bytes, name] : files) {
    EXPECT_THAT(refusal(1, "hashcut count", bytes), HasSubstr(name));
    EXPECT_THAT(refusal(1, "gzip >f; hashcut count f", bytes), HasSubstr(name));
    EXPECT_THAT(out("hashcut distinct --raw --total f"), ContainsRegex("^[1-3]\n"));
  }
  out("mkdir xl; echo a | tee a xl/workbook.xml; zip -qr book.zip a xl; zip -qP secret locked.zip a");
  EXPECT_THAT(refusal(1, "cat book.zip | hashcut filter --not-in /dev/null"), HasSubstr("Excel"));
  EXPECT_THAT(refusal(1, "zip -q a.zip a; cat a.zip a.zip | hashcut count"), HasSubstr("several zip files"));
  for (const char* encoding : {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"}) {
    EXPECT_THAT(refusal(1, "seq 9 | iconv -t "s + encoding + " >wide; hashcut count wide"), HasSubstr("--encoding"));
    EXPECT_EQ(out("hashcut distinct --total wide --encoding "s + encoding), "9\n");
  }
  EXPECT_THAT(refusal(1, "hashcut count locked.zip"), HasSubstr("encrypted"));
  EXPECT_EQ(out("hashcut distinct --raw --order key locked.zip"), out("LC_ALL=C sort -u locked.zip"));
}

TEST_F(Archives, PackedIntegersGoByTheirNames) {
  folder.write("n", "\x1f\x8b\x08\0"s);
  EXPECT_EQ(out("lz4 -q n n.lz4; tar czf t.tgz n n.lz4; hashcut count --binary u32 t.tgz"), "2\t559903\n");
}

TEST_F(Archives, ThatNeedMoreMemoryNameABudgetThatWorks) {
  out("mkdir many; seq 8000 | split -l 1 -a 4 - many/; zip -qr many.zip many; seq 8000 | xz -6 >a.xz; tar czf t.tgz "
      "a.xz");
  for (const std::string file : {"many.zip", "t.tgz"}) {
    std::string budget = "--memory 16M";
    int refusals = 0;
    for (; refusals < 5 && out(fmt::format("hashcut distinct --total {} {}", budget, file)) != "8000\n"; ++refusals) {
      ASSERT_THAT(err, HasSubstr("--memory"));
      budget = err.substr(err.rfind("--memory"), err.size() - err.rfind("--memory") - 1);
    }
    EXPECT_EQ(refusals, 1) << file;
  }
}

}  // namespace
}  // namespace hashcut::test
