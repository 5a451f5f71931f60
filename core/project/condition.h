// One condition of --where. One worker's.
#pragma once

#include <hashcut/scan/input.h>

#include <optional>
#include <span>

#include "core/keys/decimal.h"
#include "core/memory/plan.h"
#include "core/parse/pattern.h"

namespace hashcut {

class ConditionCheck {
 public:
  ConditionCheck(const Condition& condition, const Plan& plan);

  // Clears the flag of each of a batch of padded parts that fails it.
  void apply(std::span<const std::string_view> parts, uint8_t* passes);

 private:
  void compare_numbers(std::span<const std::string_view> parts, uint8_t* passes) const;
  int compare(std::string_view text, RoundedDecimal number) const;

  const Condition& condition_;
  std::optional<Pattern> pattern_;
  RoundedDecimal bound_{};
};

}  // namespace hashcut
