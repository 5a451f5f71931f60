#include "jobs/key_job.h"

namespace hashcut {

Presentation present(const SetOptions& options, bool keeps_keyless) {
  refuse_weight(options.records);
  if (options.order == Order::count) throw usage_error("--order count is for the count command");
  if (options.keep != KeptRows::first && !options.rows) throw usage_error("--keep chooses among rows; add --rows");
  const bool typed = settle_key_options(options.keys, options.records).type != KeyType::text;
  const Order natural = typed && !options.rows ? Order::key : Order::input;
  return {options.order == Order::natural ? natural : options.order, UINT64_MAX, options.rows, keeps_keyless,
          options.keep};
}

}  // namespace hashcut
