// The jobs of a batch may read one text in different ways: one as a table, say, and another as lines. Chunks are cut
// for the most demanding, since a row that ends also ends a line.
#include <algorithm>

#include "core/parse/header.h"

namespace hashcut {
namespace {

int demands_of(const Layout& layout) {
  if (layout.kind == Layout::Kind::json_values) return 3;
  return layout.has_quotes() ? 2 : layout.kind == Layout::Kind::w3c ? 1 : 0;
}

bool can_share(const Header& job, const Header& lead) {
  const Layout &own = job.layout, &cut = lead.layout;
  if (cut.kind == Layout::Kind::json_values) return own.kind == cut.kind && job.size == lead.size;
  return demands_of(own) == 0 ||
         (own.kind == cut.kind && own.syntax.kind == cut.syntax.kind && own.syntax.separator == cut.syntax.separator);
}

}  // namespace

std::optional<Header> find_shared_header(Head head, const RecordFormat& format, bool in_haste) {
  std::vector<Header> headers;
  for (const RecordFormat* job : format.sharers) {
    auto header = find_header(head, *job, in_haste);
    if (!header) return std::nullopt;
    headers.push_back(*std::move(header));
  }
  const Header& lead =
      *std::ranges::max_element(headers, {}, [](const Header& each) { return demands_of(each.layout); });
  Header shared{lead.layout, std::ranges::min_element(headers, {}, &Header::size)->size};
  for (const Header& job : headers) {
    if (!can_share(job, lead)) {
      throw Error(
          "the jobs cut it into different records, as when one takes JSON values and another lines; give "
          "them all the same --input-format, or run them as two batches");
    }
    shared.layout.views.push_back({std::make_shared<Layout>(job.layout), job.size});
  }
  return shared;
}

}  // namespace hashcut
