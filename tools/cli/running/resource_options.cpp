#include "tools/cli/running/resource_options.h"

#include <oneapi/tbb/global_control.h>

#include "core/memory/machine.h"
#include "tools/cli/running/settings.h"

namespace hashcut::cli {
namespace {

// oneTBB runs one thread for each CPU unless the whole process allows more, which is not for the library to decide.
void allow_threads(unsigned threads) {
  if (threads <= default_threads()) return;
  // Never destroyed: oneTBB may be gone by then. The pointer is kept, or LeakSanitizer would report it.
  [[gnu::used]] static const auto* const limit =
      new tbb::global_control(tbb::global_control::max_allowed_parallelism, threads);
}

}  // namespace

Resources read_resources(const Arguments& arguments) {
  Resources resources;
  if (auto value = arguments.value(option::memory)) resources.memory = value->size();
  if (auto value = arguments.value(option::threads)) resources.threads = value->whole(1, most_threads);
  allow_threads(resources.threads);
  if (auto value = arguments.value(option::temp_dir)) resources.temp_dir = value->path();
  if (auto value = arguments.value(option::temp_limit)) resources.temp_limit = value->size();
  if (auto value = arguments.value(option::strategy)) {
    resources.strategy = value->choice(option::strategy.choices(),
                                       {Strategy::automatic, Strategy::bitmap, Strategy::hash, Strategy::sort});
  }
  return resources;
}

}  // namespace hashcut::cli
