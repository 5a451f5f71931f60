#pragma once

#include <hashcut/base/monitor.h>
#include <hashcut/memory/plan.h>
#include <hashcut/spill/page_store.h>

namespace hashcut {

// What every stage that cuts or sorts draws on.
struct Runtime {
  const Plan& plan;
  Monitor& monitor;
  PageStore& pages;
};

}  // namespace hashcut
