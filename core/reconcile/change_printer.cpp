#include "core/reconcile/change_printer.h"

#include "core/keys/print.h"
#include "core/sort/row_builder.h"

namespace hashcut {

void ChangePrinter::take(const Rows<Bytes>& rows) {
  for (size_t i = 0; i < rows.size; ++i) {
    const TaggedKey row(rows.keys[i]);
    if (row.tag == key) {
      change_ = row.number;
      if (as_json_) begin_json(row.front);
    } else if (as_json_) {
      write_json(static_cast<Tag>(row.tag), rows.payloads[i]);
    } else {
      static constexpr char marks[4 + key_padding] = "-+<>";
      const char* const mark = marks + (change_ == change::changed ? 2 : 0) + (row.tag - old_record);
      output_.write_labelled({mark, 1}, rows.payloads[i]);
    }
  }
}

void ChangePrinter::begin_json(Bytes leading_part) {
  finish();
  std::string room(leading_part.size() + key_padding, '\0');
  Bytes text = take_leading_part(leading_part, KeyType::text, room.data());
  char printed[longest_printed_key + key_padding];
  if (style_.keys.type != KeyType::text && !text.empty())
    text = between(printed, print_key(printed, text, style_.keys));
  const Append& append = output_.text();
  append(R"({"change":")");
  append(change_ == change::removed ? "removed" : change_ == change::added ? "added" : "changed");
  append("\",");
  write_json_key(text, append);
  append(R"(,"old":[)");
  last_ = key;
}

void ChangePrinter::write_json(Tag tag, Bytes record) {
  const Append& append = output_.text();
  append(last_ == tag ? "," : tag == new_record ? R"(],"new":[)" : "");
  write_json_string(record, StrayBytes::replace, append);
  last_ = tag;
}

void ChangePrinter::finish() {
  if (last_) output_.text()(last_ == new_record ? "]}\n" : "],\"new\":[]}\n");
}

}  // namespace hashcut
