#include "tests/support/trial.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <stdexcept>

namespace hashcut::test {

namespace {

KeyOptions random_keys(Format format, Random& random) {
  KeyOptions keys;
  keys.type = random.pick({KeyType::text, KeyType::text, KeyType::integer, KeyType::address});
  if (format == Format::binary) keys.type = KeyType::integer;
  if (format == Format::access_log) keys.type = KeyType::address;
  if (format == Format::raw) keys.type = KeyType::text;
  if (keys.type == KeyType::text && format != Format::raw) {
    keys.fold_case = random.one_in(5);
    keys.trim = random.one_in(5);
  }
  if (keys.type == KeyType::address && random.one_in(4)) {
    keys.mask = Mask{random.pick({8U, 21U, 24U, 31U}), random.pick({32U, 61U, 64U, 127U})};
  }
  return keys;
}

std::string sorted_lines(std::string_view text, char ending) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find(ending), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  std::sort(lines.begin(), lines.end());
  return fmt::to_string(fmt::join(lines, ""));
}

}  // namespace

void choose_command(Command command, Recipe& recipe, Random& random) {
  Job& job = recipe.job;
  job.command = command;
  job.min = command == Command::count ? random.pick({0, 0, 2, 3}) : 0;
  job.max = UINT64_MAX;
  if (command == Command::at_least) job.min = random.pick({1, 2, 2, 3, 4});
  if (command == Command::top) job.max = random.pick({1, 10, 1000, 10'000'000});
  if (command == Command::at_most) job.max = random.pick({1, 2, 2, 3, 300});
  if (command == Command::count && random.one_in(3)) job.max = job.min + random.pick({1, 2, 50});
  job.order = Order::natural;
  job.rows = false;
  if (command != Command::top && !job.prints_records() && random.one_in(2)) {
    job.order = random.pick({Order::input, Order::key, Order::any, job.counts() ? Order::count : Order::key});
  }
  job.rows = !job.counts() && !job.prints_records() && recipe.format < Format::counted && random.one_in(3);
  job.keep = job.rows ? random.pick({KeptRows::first, KeptRows::last, KeptRows::all}) : KeptRows::first;
  job.show_match = command == Command::filter_in && random.one_in(2);
}

Recipe random_recipe(uint64_t records, Random& random) {
  Recipe recipe;
  recipe.format = random.one_in(4) ? Format::lines : all_formats[random.below(std::size(all_formats))];
  recipe.shape = all_shapes[random.below(std::size(all_shapes))];
  recipe.job.keys = random_keys(recipe.format, random);
  const size_t commands = std::size(all_commands) - (recipe.format >= Format::counted ? 2 : 0);  // filters come last
  choose_command(all_commands[random.below(commands)], recipe, random);

  recipe.draw.records = records;
  recipe.draw.distinct = 1 + records * random.pick({0, 1, 30, 100, 100, 400}) / 100;
  recipe.draw.skew = random.pick({Draw::Skew::flat, Draw::Skew::flat, Draw::Skew::steep, Draw::Skew::sequential});
  recipe.operands = random.pick({2, 2, 2, 3, records < 1000 ? 9 : 2});
  const bool prints_w3c = recipe.format == Format::w3c && recipe.job.prints_records();
  recipe.files = prints_w3c ? 1 : random.pick({1, 1, 2, 5});
  if (recipe.format != Format::binary && random.one_in(4)) {
    recipe.codec = records > 100'000
                       ? random.pick({"gzip -1", "zstd -1", as_tar_gz, as_zip})
                       : random.pick({"gzip", "zstd", "xz -1", "bzip2", "lz4 -B4", "gzip | gzip", as_tar_gz, as_zip});
  }

  Resources& resources = recipe.job.resources;
  const bool needs_more = recipe.format == Format::json || recipe.format == Format::regex ||
                          (!recipe.codec.empty() && recipe.codec != "gzip" && recipe.codec != "gzip -1");
  resources.memory = std::max(random.pick({16, 16, 16, 20, 32, 64, 1024}), recipe.codec == "bzip2" ? 48
                                                                           : needs_more            ? 32
                                                                                                   : 0) *
                     mebibyte;
  resources.threads = random.pick({0, 1, 2, 3, 8});
  resources.strategy = random.pick({Strategy::automatic, Strategy::automatic, Strategy::bitmap, Strategy::hash});
  return recipe;
}

Trial::Trial(const Recipe& recipe, Random& random) : job(recipe.job) {
  job.operands.resize(job.has_one_operand() ? 1 : job.command == Command::intersect ? recipe.operands : 2);
  choose_reading(recipe.format, job, random);
  job.resources.temp_dir = folder.path("temp");
  std::filesystem::create_directory(job.resources.temp_dir);

  operands.resize(job.operands.size());
  for (size_t operand = 0; operand < operands.size(); ++operand) {
    const bool is_list = job.filters() && operand == 1;
    const unsigned files = is_list || operands.size() > 2 ? 1 : recipe.files;
    Draw draw = recipe.draw;
    draw.records /= files;
    draw.first += operand == 0 ? 0 : draw.distinct / 2;
    for (unsigned index = 0; index < files; ++index) {
      SampleFile file = (is_list ? sample_list : sample_file)(recipe.format, job, recipe.shape, draw, random);
      if (operand == 0 && index == 0 && (job.rows || job.filters())) header = file.header;
      if (!recipe.codec.empty() && index != 1) file.bytes = piped_through(recipe.codec, file.bytes);
      job.operands[operand].paths.push_back(folder.write(fmt::format("in-{}-{}", operand, index), file.bytes));
      std::move(file.records.begin(), file.records.end(), std::back_inserter(operands[operand]));
    }
  }
  if (job.show_match && recipe.format == Format::csv) header.insert(header.find("serial"), "match\t");
  results = reference_results(job, operands);
}

std::string Trial::mistake_in(const std::string& output) const {
  const std::string expected = header + fmt::to_string(fmt::join(results, ""));
  if (job.order != Order::any) return difference(output, expected);
  const char ending = job.records.nul_terminated ? '\0' : '\n';
  return difference(sorted_lines(output, ending), sorted_lines(expected, ending));
}

std::string difference(std::string_view actual, std::string_view expected) {
  if (actual == expected) return {};
  const size_t at =
      std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end()).first - actual.begin();
  const size_t from = at - std::min<size_t>(at, 60);
  return fmt::format("got {} bytes for {}; around byte {}, {:?} for {:?}", actual.size(), expected.size(), at,
                     actual.substr(from, 140), expected.substr(from, 140));
}

Pipes::Pipes(Job& job) {
  for (Operand& operand : job.operands) {
    for (std::string& path : operand.paths) {
      // NOLINTNEXTLINE(bugprone-command-processor): the path is the test's own
      FILE* reader = popen(fmt::format("exec cat '{}' 2>/dev/null", path).c_str(), "r");
      if (reader == nullptr) throw std::runtime_error("cannot start cat");
      readers_.push_back(reader);
      path = fmt::format("/dev/fd/{}", fileno(reader));
    }
  }
}

Pipes::~Pipes() {
  for (FILE* reader : readers_) pclose(reader);
}

}  // namespace hashcut::test
