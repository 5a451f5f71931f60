#include "core/base/temp_account.h"

#include <fmt/format.h>
#include <hashcut/base/resources.h>

#include <algorithm>

#include "core/base/text.h"

namespace hashcut {
namespace {

std::string as_option(uint64_t bytes) {
  const bool is_large = bytes >= 10 * gibibyte;
  const uint64_t unit = is_large ? gibibyte : mebibyte;
  return fmt::format("--temp-limit {}{}", (bytes + unit - 1) / unit, is_large ? 'G' : 'M');
}

}  // namespace

void TempAccount::set_limit(std::optional<uint64_t> chosen, std::optional<uint64_t> available) {
  available_ = available;
  limit_ = chosen.value_or(available.value_or(UINT64_MAX));
}

uint64_t TempAccount::take_up_to(uint64_t count, uint64_t unit) {
  uint64_t held = held_, taken = 0;
  do {
    taken = std::min(count, (limit_ - held) / unit);
  } while (!held_.compare_exchange_weak(held, held + taken * unit));
  held += taken * unit;
  for (uint64_t peak = peak_; peak < held && !peak_.compare_exchange_weak(peak, held);) continue;
  return taken;
}

void TempAccount::take(uint64_t bytes) {
  if (bytes > 0 && take_up_to(1, bytes) == 0) throw full();
}

TempSpaceFull TempAccount::full(const std::string& what, std::optional<uint64_t> enough,
                                const std::string& other_way) const {
  const bool is_directory_full = available_ && limit_ >= *available_;
  std::string advice;
  if (is_directory_full) {
    advice = enough ? fmt::format("a --temp-dir with room for {}", as_option(*enough)) : "a --temp-dir with more room";
  } else if (enough || available_) {
    advice = as_option(enough ? *enough : *available_);
  } else {
    advice = "a higher --temp-limit";
  }
  return TempSpaceFull(fmt::format("{} more than the {} of temporary space that {}; use {}{}{}", what,
                                   format_size(limit_),
                                   is_directory_full ? "the directory has room for" : "--temp-limit allows", advice,
                                   other_way.empty() ? "" : ", or ", other_way));
}

}  // namespace hashcut
