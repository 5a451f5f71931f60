// The page store, with its writers and readers, on a pool of a few pages.
#include <fcntl.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <future>
#include <set>

#include "core/spill/bucket_reader.h"
#include "core/spill/bucket_writer.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"
#include "tests/support/thrown.h"
#include "tests/support/watched_system.h"

namespace hashcut::test {
namespace {

using testing::HasSubstr;
using Contents = std::multiset<std::string>;

constexpr size_t page_size = 4096;

void on_threads(unsigned count, const std::function<void(unsigned)>& work) {
  std::vector<std::future<void>> threads;
  threads.reserve(count);
  for (unsigned index = 0; index < count; ++index) threads.push_back(std::async(std::launch::async, work, index));
  for (auto& thread : threads) thread.get();
}

// A line that no other entry equals, and whose pieces differ from each other.
std::string entry(uint64_t id, size_t size) {
  const std::string word = fmt::format("{},", id);
  std::string text = word;
  while (text.size() < size) text += text;
  text.resize(std::max(size, word.size()));
  return text + '\n';
}

// Collects what a reader gives, which must be whole entries.
BucketReader::Visit into(Contents& contents) {
  return [&contents](std::string_view run) {
    ASSERT_TRUE(run.ends_with('\n'));
    for (size_t size = 0; !run.empty(); run.remove_prefix(size)) {
      size = run.find('\n') + 1;
      contents.emplace(run.substr(0, size));
    }
  };
}

struct Store {
  explicit Store(size_t pool_pages, size_t stage = 0)
      : plan{.page_size = page_size, .pool_pages = pool_pages, .stage = stage} {}

  // Writes entries of one page each.
  Contents fill(Buckets& buckets, size_t bucket, size_t count) {
    Contents contents;
    BucketWriter writer(buckets, 0);
    for (size_t i = 0; i < count; ++i) writer.put_pieces(bucket, {*contents.insert(entry(next_id++, 3000))});
    writer.close();
    return contents;
  }

  Contents drain(Bucket& bucket) const {
    Contents contents;
    BucketReader(runtime).drain(bucket, into(contents));
    return contents;
  }

  Plan plan;
  Scratch folder;
  Resources resources;
  Monitor monitor{resources};
  PageStore pages{plan, folder.path(), monitor};
  Runtime runtime{plan, monitor, pages};
  uint64_t next_id = 0;
};

// The size of a stage, and of the longest entry.
class SharedBuckets : public testing::TestWithParam<std::tuple<size_t, size_t>> {};

TEST_P(SharedBuckets, GiveBackWhatManyThreadsWrote) {
  const auto [stage, longest] = GetParam();
  constexpr unsigned threads = 8, count = 5;
  Store store((stage == 0 ? threads * count : count) + 2 * threads, stage);
  Buckets buckets(store.pages, count);
  std::vector<std::array<Contents, count>> written(threads);
  on_threads(threads, [&, most = longest](unsigned worker) {
    Random random(worker);
    BucketWriter writer(buckets, worker);
    for (uint64_t id = worker; id < 20'000; id += threads) {
      const size_t bucket = random.below(count);
      const std::string_view text =
          *written[worker][bucket].insert(entry(id, random.below(random.one_in(100) ? most : 200)));
      writer.put_pieces(bucket, {text.substr(0, 2), text.substr(2)});
    }
    writer.close();
  });
  EXPECT_GT(store.monitor.temp.peak(), 0);
  EXPECT_EQ(buckets.entries(), 20'000);
  EXPECT_EQ(buckets.bytes(), buckets.written);

  for (size_t bucket = 0; bucket < count; ++bucket) {
    Contents expected, peeked;
    for (auto& rows : written) expected.merge(rows[bucket]);
    BucketReader(store.runtime).peek(buckets[bucket], into(peeked));
    EXPECT_TRUE(peeked == expected);

    std::vector<Contents> drained(threads);
    on_threads(threads, [&](unsigned worker) { drained[worker] = store.drain(buckets[bucket]); });
    for (unsigned worker = 1; worker < threads; ++worker) drained[0].merge(drained[worker]);
    EXPECT_TRUE(drained[0] == expected);
    EXPECT_THAT(store.drain(buckets[bucket]), testing::IsEmpty());
  }
  EXPECT_EQ(buckets.bytes() + buckets.entries(), 0);
}

TEST_P(SharedBuckets, MayBeDrainedIntoOthersWhileBothSpill) {
  const auto [stage, longest] = GetParam();
  constexpr unsigned threads = 4;
  Store store(4 * threads, stage);
  Buckets from(store.pages, threads), to(store.pages, 1);
  Contents expected;
  BucketWriter first(from, 0);
  for (uint64_t id = 0; id < 5000; ++id)
    first.put_pieces(id % threads, {*expected.insert(entry(id, id % 101 == 0 ? longest : 150))});
  first.close();
  on_threads(threads, [&](unsigned worker) {
    BucketWriter writer(to, worker);
    BucketReader(store.runtime).drain(from[worker], [&](std::string_view run) { writer.put_pieces(0, {run}); });
    writer.close();
  });
  EXPECT_TRUE(store.drain(to[0]) == expected);
}

INSTANTIATE_TEST_SUITE_P(StagesAndEntries, SharedBuckets,
                         testing::Combine(testing::Values(0, Plan::least_stage),
                                          testing::Values(3000, 100 * page_size)));

TEST(PageStore, KeepsEntriesOfEverySizeAroundAPage) {
  Store store(2);
  Buckets buckets(store.pages, 1);
  BucketWriter writer(buckets, 0);
  Contents expected;
  for (const size_t pages : {1, 2, 3}) {
    for (size_t size = pages * writer.capacity() - 2; size <= pages * writer.capacity(); ++size) {
      writer.put_pieces(0, {*expected.insert(entry(size, size))});
    }
  }
  writer.close();
  EXPECT_EQ(buckets.longest(), 3 * writer.capacity() + 1);
  EXPECT_TRUE(store.drain(buckets[0]) == expected);
}

TEST(PageStore, MakesNoFileWhileThePoolLastsAndTakesBackUnreadPages) {
  Store store(10);
  for (int round = 0; round < 3; ++round) {
    Buckets buckets(store.pages, 1);
    store.fill(buckets, 0, 9);
    BucketWriter(buckets, 0).put_pieces(0, {"never closed"});
  }
  EXPECT_EQ(store.monitor.temp.peak(), 0);
}

TEST(PageStore, RefusesAPageWhenAllAreOpen) {
  Store store(3);
  Buckets buckets(store.pages, 4);
  BucketWriter writer(buckets, 0);
  for (size_t bucket = 0; bucket < 3; ++bucket) writer.put_pieces(bucket, {"x"});
  EXPECT_THAT(thrown_by([&] { writer.put_pieces(3, {"x"}); }), HasSubstr("--memory"));
}

TEST(PageStore, WaitsForThePagesOfABucketThatIsBeingPeekedAt) {
  Store store(4);
  Buckets buckets(store.pages, 2);
  const Contents first = store.fill(buckets, 0, 4);
  std::future<Contents> second;
  Contents peeked;
  BucketReader(store.runtime).peek(buckets[0], [&](std::string_view run) {
    if (!second.valid()) second = std::async(std::launch::async, [&] { return store.fill(buckets, 1, 1); });
    EXPECT_EQ(second.wait_for(std::chrono::milliseconds(5)), std::future_status::timeout);
    into(peeked)(run);
  });
  const Contents written = second.get();
  EXPECT_TRUE(peeked == first);
  EXPECT_TRUE(store.drain(buckets[1]) == written);
}

TEST(PageStore, SwapsSpilledBuckets) {
  Store store(3);
  Buckets one(store.pages, 1), other(store.pages, 1);
  const Contents first = store.fill(one, 0, 50), second = store.fill(other, 0, 70);
  one.swap(0, other[0]);
  EXPECT_EQ(one.entries(), 70);
  EXPECT_TRUE(store.drain(one[0]) == second);
  EXPECT_TRUE(store.drain(other[0]) == first);
}

// There are more extents than the list of free ones holds in memory, and they come back in other sizes.
TEST(PageStore, UsesFreedDiskAgain) {
  Store store(3);
  Buckets buckets(store.pages, 2);
  uint64_t first_size = 0;
  for (int round = 0; round < 3; ++round) {
    BucketWriter idle(buckets, 0);
    if (round == 1) idle.put_pieces(1, {"takes a page"});
    const Contents contents = store.fill(buckets, 0, round == 0 ? 6000 : 5990);
    EXPECT_TRUE(store.drain(buckets[0]) == contents);
    if (round == 0) first_size = store.monitor.temp.peak();
  }
  EXPECT_EQ(store.monitor.temp.peak(), first_size);
}

// Notes which pages were asked for, and how they were written.
struct Disk : System {
  Disk() { replace_system_calls(this); }
  ~Disk() override { replace_system_calls(nullptr); }

  ssize_t pwritev(int descriptor, const iovec* parts, int count, off_t offset) override {
    ++writes;
    return System::pwritev(descriptor, parts, count, offset);
  }
  int fadvise(int /*descriptor*/, off_t offset, off_t size, int advice) override {
    for (off_t at = offset; advice == POSIX_FADV_WILLNEED && at < offset + size; at += page_size) asked_for.insert(at);
    return 0;
  }
  ssize_t pread(int descriptor, void* data, size_t size, off_t offset) override {
    leads.push_back(asked_for.erase(offset) == 1 ? asked_for.size() + 1 : 0);
    return System::pread(descriptor, data, size, offset);
  }

  size_t writes = 0;
  std::set<off_t> asked_for;
  std::vector<size_t> leads;  // for each read, how many pages were on their way, if its own was
};

TEST(PageStore, WritesExtentsAndAsksForThemLongBeforeItReads) {
  Disk disk;
  Store store(10);
  Buckets buckets(store.pages, 1);
  store.fill(buckets, 0, 510);
  EXPECT_EQ(disk.writes, 50);
  store.drain(buckets[0]);
  ASSERT_EQ(disk.leads.size(), 500);
  EXPECT_THAT(disk.leads, testing::Each(testing::AllOf(testing::Gt(0), testing::Le(90))));
  EXPECT_THAT(std::span(disk.leads).first(400), testing::Each(testing::Ge(80)));
}

// Holds the first write, or the first read, until it is told to go on.
struct SlowDisk : System {
  explicit SlowDisk(bool slow_writes) : writes(slow_writes) { replace_system_calls(this); }
  ~SlowDisk() override { replace_system_calls(nullptr); }

  ssize_t pwritev(int descriptor, const iovec* parts, int count, off_t offset) override {
    if (writes) hold();
    return System::pwritev(descriptor, parts, count, offset);
  }
  ssize_t pread(int descriptor, void* data, size_t size, off_t offset) override {
    if (!writes) hold();
    return System::pread(descriptor, data, size, offset);
  }
  void hold() {
    if (has_held.exchange(true)) return;
    holding.set_value();
    go_on.get_future().wait();
  }

  const bool writes;
  std::atomic<bool> has_held = false;
  std::promise<void> holding, go_on;
};

TEST(PageStore, ServesOtherBucketsWhileOneWaitsForTheDisk) {
  for (const bool slow_writes : {true, false}) {
    Store store(8);
    Buckets buckets(store.pages, 2);
    store.fill(buckets, 0, 4);
    store.fill(buckets, 1, 4);
    SlowDisk disk(slow_writes);
    auto slow = std::async(std::launch::async, [&] {
      store.pages.release(store.pages.acquire(0));
      return store.drain(buckets[0]).size();
    });
    disk.holding.get_future().wait();
    store.fill(buckets, 1, 100);
    EXPECT_EQ(store.drain(buckets[1]).size(), 104);
    disk.go_on.set_value();
    EXPECT_EQ(slow.get(), 4);
  }
}

TEST(PageStore, NeverGivesABucketThatAFailedWriteHasLeftShort) {
  Store store(4);
  Buckets buckets(store.pages, 2);
  store.fill(buckets, 0, 4);
  {
    const WatchedSystem full([](std::string_view call, int) { return call == "pwrite" ? ENOSPC : 0; });
    EXPECT_THAT(thrown_by([&] { store.fill(buckets, 1, 1); }), HasSubstr("No space left"));
  }
  EXPECT_THAT(thrown_by([&] { store.drain(buckets[0]); }), HasSubstr("No space left"));
  EXPECT_THAT(thrown_by([&] { BucketReader(store.runtime).peek(buckets[0], [](auto) {}); }),
              HasSubstr("No space left"));
  EXPECT_THAT(thrown_by([&] { store.fill(buckets, 1, 1); }), HasSubstr("No space left"));
}

TEST(PageStore, ReportsAFailedReadAndAFileThatHasShrunk) {
  Store store(2);
  Buckets buckets(store.pages, 2);
  store.fill(buckets, 0, 10);
  store.fill(buckets, 1, 10);
  {
    const WatchedSystem broken([](std::string_view call, int) { return call == "pread" ? EIO : 0; });
    EXPECT_THAT(thrown_by([&] { store.drain(buckets[0]); }), HasSubstr("Input/output error"));
  }
  const WatchedSystem shrunk(
      [](std::string_view call, int file) { return call == "pread" ? ftruncate(file, 100) : 0; });
  EXPECT_THAT(thrown_by([&] { store.drain(buckets[1]); }), HasSubstr("lost data"));
}

TEST(PageStore, SurvivesShortAndInterruptedTransfers) {
  uint64_t calls = 0;
  WatchedSystem system(
      [&](std::string_view call, int) { return call.starts_with('p') && ++calls % 3 == 0 ? EINTR : 0; });
  system.short_transfers = true;
  Store store(7);
  Buckets buckets(store.pages, 1);
  const Contents contents = store.fill(buckets, 0, 100);
  EXPECT_TRUE(store.drain(buckets[0]) == contents);
}

}  // namespace
}  // namespace hashcut::test
