#include "sample.h"

#include <string>

namespace hashcut::kernels {

Sample::Sample(RecordKind kind, uint64_t records, uint64_t first_key) {
  std::string generated;
  generate({kind, records, records, first_key, Skew::shuffled}, [&](std::string_view run) { generated += run; });
  memory_ = Buffer(generated.size());
  generated.copy(memory_.data(), generated.size());
  for (std::string_view rest = text(); !rest.empty(); rest.remove_prefix(lines_.back().size() + 1)) {
    lines_.push_back(rest.substr(0, rest.find('\n')));
  }
}

void Sample::report(benchmark::State& state) const {
  state.SetItemsProcessed(state.iterations() * std::ssize(lines_));
  state.SetBytesProcessed(state.iterations() * std::ssize(text()));
}

}  // namespace hashcut::kernels
