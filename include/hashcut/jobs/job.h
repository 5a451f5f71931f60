// What all jobs have in common. A job takes an options struct, sends its results to an Output, returns Statistics,
// and throws Error. It prints nothing and changes nothing process-wide, so several may run at once.
#pragma once

#include <hashcut/base/error.h>
#include <hashcut/base/resources.h>
#include <hashcut/base/statistics.h>
#include <hashcut/emit/output.h>
#include <hashcut/keys/key_options.h>
#include <hashcut/scan/input.h>

namespace hashcut {

struct JobOptions {
  RecordOptions records;
  KeyOptions keys;
  Resources resources;
};

// Which of the records that have a key stand for it.
enum class KeptRows { first, last, all };

// For the jobs whose answer is a set of keys.
struct SetOptions : JobOptions {
  Order order = Order::natural;
  bool rows = false;  // give whole records instead of their keys
  KeptRows keep = KeptRows::first;
};

}  // namespace hashcut
