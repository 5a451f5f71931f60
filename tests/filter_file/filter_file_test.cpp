#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <future>

#include "core/filter_file/filter_lock.h"
#include "core/filter_file/filter_reader.h"
#include "core/filter_file/filter_writer.h"
#include "tests/support/plain_filter.h"
#include "tests/support/program.h"
#include "tests/support/thrown.h"

namespace hashcut::test {
namespace {

using enum FilterLayout;
using enum FilterLock::Purpose;
using testing::HasSubstr;
using testing::StartsWith;

void store(const std::string& path, const FilterHeader& header, std::string_view body) {
  FilterWriter writer(path, header);
  writer.append(body.substr(0, 7));
  writer.append(body.substr(7));
  writer.commit();
}

std::string body_of(FilterReader& reader, size_t piece_size = 50) {
  std::string body;
  std::string piece(piece_size, '\0');
  while (const size_t got = reader.read(piece)) body.append(piece, 0, got);
  EXPECT_EQ(reader.position(), body.size());
  return body;
}

std::string load(const std::string& path) {
  FilterReader reader(path);
  return body_of(reader);
}

class FilterFile : public testing::Test {
 protected:
  FilterFile() { store(path, header, body); }
  std::string refusal_of(std::string_view bytes) const {
    return thrown_by([&] { load(folder.write("bad", bytes)); });
  }

  Scratch folder;
  const std::string path = folder.path("filter");
  const FilterHeader header{FilterShape::blocked(4), 50, 0.02, {KeyType::address, false, true, Mask{24, 48}}};
  const std::string body = std::string(64, 'a') + std::string(64, 'b');
};

TEST_F(FilterFile, GivesBackWhatWasStoredEvenOnceReplaced) {
  FilterReader reader(path);
  EXPECT_EQ(reader.header(), header);
  EXPECT_EQ(folder.read("filter").size(), header.file_bytes());
  store(path, header, std::string(128, 'c'));
  for (const size_t piece_size : {1, 128, 1000}) {
    EXPECT_EQ(body_of(reader, piece_size), body);
    reader.rewind();
  }
}

TEST_F(FilterFile, IsReadFromAPipe) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  const File pipe_end(ends[0], "reader");
  store(File(ends[1], "writer").descriptor_path(), header, body);
  FilterReader reader(pipe_end.descriptor_path(), folder.path());
  EXPECT_EQ(body_of(reader), body);
  reader.rewind();
  EXPECT_EQ(body_of(reader), body);
}

TEST_F(FilterFile, IsCompressedByName) {
  for (const auto& [name, unpack] : {std::pair{"f.gz", "gzip -d"}, std::pair{"f.zst", "zstd -d"}}) {
    store(folder.path(name), header, body);
    EXPECT_EQ(piped_through(unpack, folder.read(name)), folder.read("filter"));
    EXPECT_EQ(load(folder.path(name)), body);
  }
  EXPECT_EQ(load(folder.write("packed", piped_through("zstd", folder.read("filter")))), body);
  EXPECT_THAT(refusal_of(piped_through("xz", folder.read("filter"))), HasSubstr("decompress it first"));
  EXPECT_THAT(refusal_of(piped_through("gzip", folder.read("filter") + '\n')), HasSubstr("other data"));
}

TEST_F(FilterFile, IsRefusedAtAnyOtherLengthBeforeItsBodyIsRead) {
  const std::string whole = folder.read("filter");
  for (size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THAT(thrown_by([&] { FilterReader(folder.write("bad", whole.substr(0, size))); }),
                HasSubstr(size < 8 ? "not a filter" : "truncated"));
  }
  EXPECT_THAT(refusal_of(whole + '\n'), HasSubstr("other data"));
}

TEST_F(FilterFile, IsRefusedIfItShrinksWhileOpen) {
  FilterReader reader(path);
  std::filesystem::resize_file(path, 100);
  EXPECT_THAT(thrown_by([&] { body_of(reader); }), HasSubstr("truncated"));
}

TEST_F(FilterFile, IsRefusedWhicheverByteIsDamaged) {
  const std::string whole = folder.read("filter");
  for (size_t offset = 0; offset < whole.size(); ++offset) {
    std::string damaged = whole;
    damaged[offset] = static_cast<char>(damaged[offset] ^ 1 << offset % 8);
    EXPECT_THAT(refusal_of(damaged),
                testing::AllOf(StartsWith(folder.path("bad")), HasSubstr(offset < 8 ? "not a filter" : "checksum")));
  }
}

TEST_F(FilterFile, IsRefusedIfAWellSummedHeaderMakesNoSense) {
  const auto refusal_with = [&](size_t offset, char byte) {
    std::string head = header.encode().substr(0, 56);
    head[offset] = byte;
    return refusal_of(head + Checksum(head).bytes() + body + "trailer!");
  };
  EXPECT_THAT(refusal_with(8, 2), HasSubstr("version 2"));
  EXPECT_THAT(refusal_with(20, 100), HasSubstr("truncated"));  // 50 GiB
  // Layout, hashes, key type, flags, masks, a part of a block, an absurd size, the rate and a reserved byte.
  for (const size_t offset : {10, 11, 12, 13, 14, 15, 16, 23, 39, 40}) {
    EXPECT_THAT(refusal_with(offset, '\xf0'), HasSubstr("impossible header")) << offset;
  }
  EXPECT_THAT(refusal_with(17, 0), HasSubstr("impossible header"));  // no cells
  EXPECT_THAT(refusal_with(12, 1), HasSubstr("impossible header"));  // a mask on integers
}

TEST_F(FilterFile, IsNotReplacedByABodyOfTheWrongSize) {
  EXPECT_THROW(store(path, header, std::string(127, 'c')), Error);
  EXPECT_THROW(store(path, header, std::string(129, 'c')), Error);
  EXPECT_EQ(load(path), body);
}

TEST_F(FilterFile, LosesNoChangeUnderItsLock) {
  const std::atomic<bool> never = false;
  const auto count_up = [&](const std::atomic<bool>* cancel) {
    for (int i = 0; i < 6; ++i) {
      const FilterLock lock(path, change, cancel);
      std::string changed = load(path);
      ++changed[0];
      store(path, header, changed);
    }
  };
  std::vector<std::future<void>> writers(4);
  for (size_t i = 0; i < 4; ++i) writers[i] = std::async(std::launch::async, count_up, i == 0 ? &never : nullptr);
  for (auto& writer : writers) writer.get();
  EXPECT_EQ(load(path)[0], 'a' + 24);
}

TEST_F(FilterFile, StopsWaitingForItsLockWhenCancelled) {
  const FilterLock held(path, replace);
  const std::atomic<bool> cancel = true;
  EXPECT_EQ(thrown_by([&] { FilterLock(path, change, &cancel); }, Error::Kind::cancelled), "cancelled");
}

TEST_F(FilterFile, MustExistToBeChangedButNotToBeReplaced) {
  for (const std::string& other : {folder.path("missing"), std::string("/dev/null")}) {
    EXPECT_NO_THROW(FilterLock(other, replace));
    EXPECT_THAT(thrown_by([&] { FilterLock(other, change); }), HasSubstr(other));
  }
}

// Every release must read these files, so they are never made again. Each holds the text keys 1 to 100.
TEST(FilterFileOfVersion1, IsStillReadAndWrittenTheSame) {
  const std::vector<uint64_t> keys = numbered_hashes(1, 100);
  for (const auto& [name, shape] :
       {std::pair{"blocked", FilterShape::blocked(6)}, std::pair{"classic", FilterShape{classic, 1024, 7}},
        std::pair{"counting", FilterShape{counting, 960, 7}}}) {
    const std::string path = std::string(HASHCUT_SOURCE_DIR "/tests/filter_file/version1/") + name + ".bloom";
    FilterReader reader(path);
    ASSERT_EQ(reader.header(), (FilterHeader{shape, 100, 0.01, {.fold_case = true}}));
    std::string stored = body_of(reader);
    EXPECT_EQ(count_present(FilterWindow(shape, 0, stored), keys), 100);

    const Scratch folder;
    std::string fresh(shape.bytes(), '\0');
    FilterWindow(shape, 0, fresh).insert(keys);
    store(folder.path("fresh"), reader.header(), fresh);
    EXPECT_EQ(folder.read("fresh"), read_file(path));
  }
}

}  // namespace
}  // namespace hashcut::test
