#pragma once

#include "core/base/monitor.h"
#include "core/memory/plan.h"
#include "core/spill/page_store.h"

namespace hashcut {

// What every stage that cuts or sorts draws on.
struct Runtime {
  const Plan& plan;
  Monitor& monitor;
  PageStore& pages;
};

}  // namespace hashcut
