// The paths that only large inputs take: merging repeats during the scan, and cutting a bucket again.
#include <hashcut/jobs/distinct.h>
#include <hashcut/jobs/intersect.h>

#include "tests/support/example.h"
#include "tests/support/trial.h"

namespace hashcut::test {
namespace {

class Folding : public testing::TestWithParam<std::tuple<Command, Shape>> {};

TEST_P(Folding, LosesAndDoublesNothing) {
  Random random(1);
  Recipe recipe{.format = Format::binary, .shape = std::get<Shape>(GetParam()), .draw = {300'000, 0, 300'000}};
  recipe.job.command = std::get<Command>(GetParam());
  recipe.job.max = recipe.job.command == Command::at_most ? 2 : UINT64_MAX;
  recipe.job.keys.type = KeyType::integer;
  recipe.job.resources.memory = least_memory;
  Trial trial(recipe, random);

  // Each operand grows by many copies of a file with a fifth of its records. Their keys then occur more than twice.
  for (size_t operand = 0; operand < trial.operands.size(); ++operand) {
    std::vector<std::string>& paths = trial.job.operands[operand].paths;
    const std::string whole = read_file(paths[0]);
    paths.insert(paths.end(), 40,
                 trial.folder.write("part" + std::to_string(operand), whole.substr(0, whole.size() / 5)));
    SampleOperand& records = trial.operands[operand];
    for (size_t index = 0; index < records.size() / 5; ++index) records[index].weight += 40;
  }
  trial.results = reference_results(trial.job, trial.operands);

  EXPECT_GT(run_job(trial.job, Output::to_file(trial.folder.path("out"))).folds, 0);
  EXPECT_EQ(trial.mistake_in(trial.folder.read("out")), "") << command_line_of(trial.job);
}

INSTANTIATE_TEST_SUITE_P(Integers, Folding,
                         testing::Combine(testing::Values(Command::count, Command::at_most, Command::subtract),
                                          testing::Values(Shape::dense, Shape::spread)));

void expect_right_answer(const Recipe& recipe, Random& random) {
  const Trial trial(recipe, random);
  run_job(trial.job, Output::to_file(trial.folder.path("out")));
  EXPECT_EQ(trial.mistake_in(trial.folder.read("out")), "") << command_line_of(trial.job);
}

// Such jobs drop rare keys before they reach a table.
TEST(FrequentKeys, AreFoundAmongManyRareOnes) {
  for (uint64_t seed = 0; seed < effort(8, 64); ++seed) {
    Random random(seed);
    Recipe recipe{.format = seed % 2 == 0 ? Format::lines : Format::counted,
                  .shape = Shape::mixed,
                  .draw = {200'000, 0, 2'000'000}};
    recipe.draw.skew = random.pick({Draw::Skew::flat, Draw::Skew::steep});
    recipe.job.keys.type = random.pick({KeyType::text, KeyType::integer});
    recipe.job.command = seed / 2 % 2 == 0 ? Command::top : Command::count;
    (recipe.job.command == Command::top ? recipe.job.max : recipe.job.min) = random.pick({2, 3, 300});
    recipe.job.resources.memory = random.pick({least_memory, 256 * mebibyte});
    expect_right_answer(recipe, random);
  }
}

TEST(ManyArchives, KeepTheirOrderThoughTheyAreReadAtOnce) {
  for (const Command command : {Command::distinct, Command::count, Command::subtract}) {
    Random random(static_cast<uint64_t>(command));
    Recipe recipe{.shape = Shape::mixed, .draw = {150'000, 0, 100'000}, .files = 6, .codec = "gzip -1"};
    recipe.job.command = command;
    recipe.job.order = Order::input;
    recipe.job.rows = command == Command::subtract;
    recipe.job.resources = {.memory = 256 * mebibyte, .threads = 4};
    expect_right_answer(recipe, random);
  }
}

using CuttingAgain = Example;

TEST_F(CuttingAgain, KeepsEveryKeyAndItsOrder) {
  out("keys() { seq $1 $2 | sed \"s/^/$(printf %0400d 0)/\"; }; keys 100001 700000 >a; keys 400001 800000 >b");
  SubtractOptions options{.input = {{folder.path("a")}}, .minus = {{folder.path("b")}}};
  options.resources.memory = least_memory;
  for (const Order order : {Order::input, Order::key}) {
    options.order = order;
    EXPECT_GT(subtract(options, Output::to_file(folder.path("out"))).recuts, 0);
    EXPECT_EQ(out("cmp out <(head -n 300000 a)"), "");
  }
}

// A sorter that gets only a little further into such keys with each round needs over a hundred.
TEST_F(CuttingAgain, TakesFewRoundsForKeysThatStartWithOneAnother) {
  for (const std::string ending : {"", "A", "b"}) {
    std::string keys;
    for (size_t step = 0; step < 2000; ++step) keys += std::string(1 + step * 37 % 2000 * 10, 'a') + ending + "\n";
    DistinctOptions options{.input = {{folder.write("in", keys)}}};
    options.order = Order::key;
    options.resources.memory = least_memory;
    EXPECT_LT(distinct(options, Output::to_file(folder.path("out"))).recuts, 30);
    EXPECT_EQ(out("cmp out <(LC_ALL=C sort in)"), "");
  }
}

}  // namespace
}  // namespace hashcut::test
