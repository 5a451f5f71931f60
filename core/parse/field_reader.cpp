#include "core/keys/parts.h"
#include "core/parse/part_reader.h"

namespace hashcut {
namespace {

// CloudFront separates by tabs, IIS by spaces, and others by spaces with CSV quoting.
FieldSyntax w3c_syntax(std::string_view text) {
  if (text.contains('\t')) return {FieldSyntax::Kind::separated, '\t'};
  if (text.contains('"')) return {FieldSyntax::Kind::csv, ' '};
  return {FieldSyntax::Kind::blanks};
}

class FieldReader : public PartReader {
 public:
  explicit FieldReader(Scratch& scratch) : scratch_(scratch) {}

  void read(std::span<const std::string_view> records, const Layout& layout, Column* columns) override {
    if (layout.kind != Layout::Kind::w3c || layout.syntax.is_separated()) {
      return read(records, layout.syntax, layout, columns, 0);
    }
    for (size_t i = 0; i < records.size(); ++i) read(records.subspan(i, 1), w3c_syntax(records[i]), layout, columns, i);
  }

 private:
  void read(std::span<const std::string_view> records, FieldSyntax syntax, const Layout& layout, Column* columns,
            size_t first_record) {
    for (size_t part = 0; part < layout.fields.size(); ++part) {
      const std::optional<int> number = layout.fields[part];
      if (!number) continue;
      const std::span fields(&columns[part][first_record], records.size());
      select_fields(records, syntax, *number, fields.data());
      if (!syntax.has_quotes() || number == 0) continue;
      for (std::string_view& field : fields) {
        if (syntax.kind == FieldSyntax::Kind::tsv && quoted_field_size(field) == 0) continue;
        field = unquote_csv(field, [&](size_t size) { return scratch_.take(size); });
      }
    }
  }

  Scratch& scratch_;
};

}  // namespace

std::unique_ptr<PartReader> make_field_reader(Scratch& scratch) { return std::make_unique<FieldReader>(scratch); }

}  // namespace hashcut
