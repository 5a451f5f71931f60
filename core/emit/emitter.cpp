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
  if (!file_) return;
  destination_.format = output.format;
  destination_.terminal = file_->is_terminal();
  if (output.format == Output::Format::csv) {
    const Append append = [this](std::string_view text) { destination_.header += text; };
    write_csv_header(
        style, [&](std::string_view text) { destination_.terminal ? write_for_terminal(text, append) : append(text); });
  } else if (output.format == Output::Format::table) {
    table_.emplace(destination_.style, Screen(output.descriptor), [this](std::string_view text) { write_table(text); });
    destination_.receive = [this](const Result& result, unsigned /*part*/) { table_->add(result); };
  }
}

void Emitter::write_table(std::string_view text) {
  if (table_text_.append(text).size() >= 64 * kibibyte) file_->write(std::exchange(table_text_, {}));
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
  writers_.for_each([&](ResultWriter& writer) {
    writer.end_turn();
    results_ += writer.results();
  });
  writers_.clear();
  if (table_) table_->finish();
  for (std::string* rest : {&destination_.header, &table_text_}) {
    if (!rest->empty()) file_->write(std::exchange(*rest, {}));
  }
  return results_;
}

}  // namespace hashcut
