#include "core/emit/emitter.h"

#include <utility>

namespace hashcut {

Emitter::Emitter(const Output& output, const ResultStyle& style, const Plan& plan, Monitor& monitor)
    : destination_{.style = style, .monitor = monitor}, buffer_size_(plan.output_buffer), writers_(plan.threads) {
  if (output.callback) {
    destination_.receive = [&output](const Result& result, unsigned /*part*/) { output.callback(result); };
  } else if (!output.path.empty()) {
    check_output_name(output.path);
    destination_.file = &file_.emplace(output.path);
  } else if (output.descriptor >= 0) {
    destination_.file = &file_.emplace(output.descriptor);
  }
  destination_.json = file_ && output.format == Output::Format::json;
  destination_.terminal = file_ && file_->is_terminal();
}

void Emitter::take(unsigned worker, const AnyRows& rows) {
  ResultWriter& output = writer(worker);
  const Columns& columns = columns_of(rows);
  if (columns.payloads == nullptr) return output.write_keys(rows);
  for (const Bytes record : std::span(columns.payloads, columns.size)) output.write_record(record);
}

bool Emitter::take_early(unsigned worker, const AnyRows& rows) {
  return writer(worker).try_to_buffer([&] { take(worker, rows); });
}

void Emitter::route(unsigned parts, Destination::Receiver receive) {
  destination_.parts = parts;
  destination_.receive = std::move(receive);
}

uint64_t Emitter::drain() {
  uint64_t results = 0;
  writers_.for_each([&](ResultWriter& writer) {
    writer.end_turn();
    results += writer.results();
  });
  return results;
}

}  // namespace hashcut
