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

void Emitter::route(unsigned parts, Destination::Receiver receive) {
  destination_.parts = parts;
  destination_.receive = std::move(receive);
}

uint64_t Emitter::drain() {
  uint64_t results = 0;
  writers_.for_each([&](ResultWriter& writer) {
    writer.set_turn(nullptr);
    results += writer.results();
  });
  return results;
}

}  // namespace hashcut
