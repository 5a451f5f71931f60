// hashcut_callback_job distinct|once-int FILE MEBIBYTES: a job through the public library, as a user would write it.
// Each result goes to a callback, which prints it.
#include <hashcut/jobs/distinct.h>

#include <cstdio>
#include <exception>
#include <string>
#include <vector>

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  const bool once = arguments.at(0) == "once-int";
  hashcut::DistinctOptions options;
  options.input.paths = {arguments.at(1)};
  options.resources.memory = std::stoull(arguments.at(2)) * hashcut::mebibyte;
  if (once) options.keys.type = hashcut::KeyType::integer;

  std::string lines;
  const auto flush = [&] {
    std::fwrite(lines.data(), 1, lines.size(), stdout);
    lines.clear();
  };
  const auto output = hashcut::Output::to_callback([&](const hashcut::Result& result) {
    lines.append(result.text).push_back('\n');
    if (lines.size() >= 64 * hashcut::kibibyte) flush();
  });
  (once ? hashcut::once : hashcut::distinct)(options, output);
  flush();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "hashcut_callback_job: %s\n", error.what());
  return 1;
}
