#include "core/io/byte_stream.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <hashcut/base/resources.h>
#include <isa-l/crc.h>
#include <unistd.h>

#include "core/io/system.h"
#include "tests/support/program.h"
#include "tests/support/thrown.h"

namespace hashcut::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::StartsWith;

constexpr size_t magic_size = 13;
const ByteStream::Options roomy = {.codec_memory = 256 * mebibyte};

// Serves `bytes` to every read, at most `piece` at a time, as a slow pipe would.
class Dribble : public System {
 public:
  Dribble(std::string_view bytes, size_t piece) : bytes_(bytes), piece_(piece) { replace_system_calls(this); }
  ~Dribble() override { replace_system_calls(nullptr); }

  ssize_t read(int /*descriptor*/, void* data, size_t size) override {
    size = bytes_.copy(static_cast<char*>(data), std::min(size, piece_));
    bytes_.remove_prefix(size);
    return static_cast<ssize_t>(size);
  }

 private:
  std::string_view bytes_;
  size_t piece_;
};

std::string decode(std::string_view bytes, const ByteStream::Options& options = roomy, size_t in_piece = SIZE_MAX,
                   size_t out_piece = 100'000) {
  const Dribble dribble(bytes, in_piece);
  const File file = File::borrow(-1, "input");
  ByteStream stream(file, options);
  EXPECT_TRUE(stream.next());
  std::string all;
  std::string piece(out_piece, '\0');
  while (const size_t got = stream.read(piece.data(), piece.size())) all.append(piece, 0, got);
  EXPECT_EQ(stream.read(piece.data(), piece.size()), 0);
  EXPECT_EQ(stream.consumed(), bytes.size());
  EXPECT_EQ(stream.is_plain(), all == bytes);
  return all;
}

void expect_in_any_pieces(std::string_view bytes, std::string_view text, const ByteStream::Options& options = roomy) {
  for (const size_t in_piece : {1, 2, 3, 7, 11, 64, 100'000}) {
    for (const size_t out_piece : {1, 33, 100'000}) {
      EXPECT_EQ(decode(bytes, options, in_piece, out_piece), text) << in_piece << " in, " << out_piece << " out";
    }
  }
}

class Compressed : public testing::TestWithParam<std::string> {
 protected:
  static std::string pack(std::string_view text) { return piped_through(GetParam(), text); }
  const std::string lines = piped_through("seq 300", "");
};

INSTANTIATE_TEST_SUITE_P(Codecs, Compressed, testing::Values("gzip", "zstd", "xz", "bzip2", "lz4", "lzma"),
                         [](const auto& codec) { return codec.param; });

TEST_P(Compressed, DecodesMoreThanItsBuffersHold) {
  const std::string text = piped_through("seq 150000", "") + std::string(2 * mebibyte, 'x');
  EXPECT_TRUE(decode(pack(text)) == text);
}

TEST_P(Compressed, JoinsMembersHoweverTheyArrive) {
  expect_in_any_pieces(pack("") + pack("a\n") + pack(lines) + pack("") + pack("z"), "a\n" + lines + "z");
  EXPECT_EQ(decode(pack("")), "");
}

TEST_P(Compressed, RefusesEveryTruncation) {
  const std::string first = pack(lines);
  const std::string both = first + pack("more\n");
  for (size_t size = magic_size; size < both.size(); ++size) {
    if (size == first.size()) continue;
    ASSERT_THAT(thrown_by([&] { decode(both.substr(0, size)); }),
                StartsWith("input: the " + GetParam() + " data is truncated"))
        << size;
  }
}

// Some bits, such as those of a time stamp, change nothing.
TEST_P(Compressed, NeverGivesOtherTextAfterDamage) {
  if (GetParam() == "lzma") GTEST_SKIP() << "it has no checksum";
  const std::string packed = pack(lines);
  for (size_t offset = magic_size; offset < packed.size(); ++offset) {
    std::string damaged = packed;
    damaged[offset] = static_cast<char>(damaged[offset] ^ 1 << offset % 8);
    std::string text;
    const std::string message = thrown_by([&] { text = decode(damaged); });
    ASSERT_TRUE(text == lines || message.starts_with("input: ")) << offset;
  }
}

TEST_P(Compressed, RefusesTextAfterTheEnd) {
  EXPECT_THAT(thrown_by([&] { decode(pack(lines) + "a line that was appended later\n"); }), HasSubstr("corrupt"));
}

TEST_P(Compressed, MayHoldUtf16) { EXPECT_EQ(decode(pack("\xff\xfe\xe9\0\n\0"s)), "\xef\xbb\xbfé\n"); }

TEST(ByteStream, ReadsEveryOptionalFieldOfAGzipHeader) {
  std::string header = "\x1f\x8b\x08\x1e\n\n\n\n\0\x03\x05\0extraname.log\0some comment\0"s;
  const uint32_t crc = crc32_gzip_refl(0, reinterpret_cast<const uint8_t*>(header.data()), header.size());
  header += {static_cast<char>(crc), static_cast<char>(crc >> 8)};
  const std::string member = header + piped_through("gzip", "text\n").substr(10);
  expect_in_any_pieces(member + member + std::string(100, '\0'), "text\ntext\n");
}

TEST(ByteStream, PassesOverSkippableZstdFrames) {
  const std::string skippable = "\x53\x2a\x4d\x18\x03\0\0\0abc"s;
  expect_in_any_pieces(skippable + piped_through("zstd", "text\n") + skippable, "text\n");
}

TEST(ByteStream, NamesTheMemoryThatWouldDo) {
  for (const char* packer : {"zstd --long=27", "xz -6", "bzip2"}) {
    const std::string packed = piped_through(packer, "text\n");
    try {
      decode(packed, {.codec_memory = mebibyte});
      ADD_FAILURE() << packer;
    } catch (const NeedsMemory& need) {
      EXPECT_THAT(need.what(), StartsWith("input: "));
      EXPECT_EQ(decode(packed, {.codec_memory = need.bytes}), "text\n");
      EXPECT_THROW(decode(packed, {.codec_memory = need.bytes - 1}), NeedsMemory);
    }
  }
}

TEST(ByteStream, ChecksTheWindowOfALaterZstdFrame) {
  const std::string packed = piped_through("zstd", "small\n") + piped_through("zstd --long=27", "wide\n");
  EXPECT_THROW(decode(packed, {.codec_memory = 8 * mebibyte}), NeedsMemory);
}

TEST(ByteStream, LeavesTextThatStartsLikeAMagicNumber) {
  for (const char* text :
       {"", "B", "BZh", "BZh9 is a name\n", "PAR1\n", "PK", "]", "(\xb5/ and so on", "P*M", "\x1f unit"}) {
    expect_in_any_pieces(text, text);
  }
}

TEST(ByteStream, TakesTheCallersWordOnTheContent) {
  const std::string packed = piped_through("gzip", "\xff\xfe..");
  EXPECT_EQ(decode(packed, {.content = ByteStream::Content::binary}), packed);
  EXPECT_EQ(decode(packed, {.content = ByteStream::Content::bytes}), "\xff\xfe..");
}

TEST(ByteStream, DoesNotWaitForMoreOfALivePipe) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  const File reader(ends[0], "reader");
  const File writer(ends[1], "writer");
  writer.write("B\n");
  std::string piece(100, '\0');
  ByteStream stream(reader, {});
  ASSERT_TRUE(stream.next());
  EXPECT_EQ(stream.read(piece.data(), piece.size()), 2);
}

TEST(Transcoding, FollowsAMarkBeforeTheOption) {
  const std::string text = "\xef\xbb\xbfnaïve 東京 \xf0\x9f\x98\x80\r\n";
  for (const std::string encoding : {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-8"}) {
    expect_in_any_pieces(piped_through("iconv -f UTF-8 -t " + encoding, text), text, {.encoding = "latin1"});
  }
}

TEST(Transcoding, KeepsStateBetweenPieces) {
  expect_in_any_pieces("caf\xe9", "café", {.encoding = "latin1"});
  expect_in_any_pieces("a\x1b$BEl5~\x1b(Bz", "a東京z", {.encoding = "ISO-2022-JP"});
  expect_in_any_pieces("\xe0", "א", {.encoding = "CP1255"});  // held back until the end
}

TEST(Transcoding, SaysWhereTheTextGoesWrong) {
  EXPECT_THAT(thrown_by([] { decode("\xff\xfex\0\0\xdcy\0"s); }), StartsWith("input: byte 5 is not UTF-16LE"));
  EXPECT_THAT(thrown_by([] { decode("\xff\xfex\0y"s); }), StartsWith("input: byte 5 starts a truncated character"));
  EXPECT_THAT(thrown_by([] { decode("x", {.encoding = "klingon"}); }, Error::Kind::usage), HasSubstr("klingon"));
}

}  // namespace
}  // namespace hashcut::test
