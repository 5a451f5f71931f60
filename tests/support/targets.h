#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <functional>

#include "tests/support/random.h"

namespace hashcut::test {

// Runs `test` once for each instruction set that the kernels are compiled for and that can run here.
inline void for_each_target(const std::function<void(Random&)>& test) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    Random random(target);
    test(random);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace hashcut::test
