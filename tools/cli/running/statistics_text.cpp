#include "tools/cli/running/statistics_text.h"

#include <fmt/format.h>

#include "core/base/text.h"
#include "tools/cli/running/terminal.h"

namespace hashcut::cli {

void say_statistics(const Statistics& done) {
  auto line = [](std::string_view name, const std::string& value) { say(fmt::format("{:<16}{}", name, value)); };
  auto rate = done.seconds > 0 ? static_cast<uint64_t>(static_cast<double>(done.input_bytes) / done.seconds) : 0;
  line("records", fmt::format("{} ({} skipped, {} dropped by conditions)", with_commas(done.records),
                              with_commas(done.skipped), with_commas(done.dropped)));
  line("results", with_commas(done.results));
  line("input", fmt::format("{} at {}/s", format_size(done.input_bytes), format_size(rate)));
  line("passes", with_commas(done.passes));
  line("time",
       fmt::format("{} on {} thread{}", format_seconds(done.seconds), done.threads, done.threads == 1 ? "" : "s"));
  line("peak memory", fmt::format("{} of {}", format_size(done.peak_memory_bytes), format_size(done.memory_bytes)));
  line("peak temporary",
       fmt::format("{} ({} written)", format_size(done.peak_temp_bytes), format_size(done.temp_written_bytes)));
  line("strategy", done.strategy);
  if (done.buckets > 0) {
    line("buckets", fmt::format("{} ({} cut again, {} folded)", with_commas(done.buckets), with_commas(done.recuts),
                                with_commas(done.folds)));
  }
  if (done.bitmap_bytes > 0) line("bitmap", format_size(done.bitmap_bytes) + " for each bucket in turn");
  if (done.bits_per_key > 0) {
    line("filter",
         fmt::format("{:.1f} bits a key, {} false positives", done.bits_per_key, format_rate(done.predicted_fpr)));
  }
}

}  // namespace hashcut::cli
