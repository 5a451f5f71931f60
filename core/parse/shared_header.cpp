// The jobs of a batch may read one text in different ways: one as a table, say, and another as lines. Chunks are cut
// for the most demanding, since a row that ends also ends a line.
#include <algorithm>
#include <ranges>

#include "core/parse/header.h"
#include "core/parse/log_format.h"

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

bool reads_plain_lines(const Header& job) { return demands_of(job.layout) == 0 && !job.layout.is_json(); }

// The jobs that take the text for the same log get their parts from one splitter. A duration is written to memory that
// does not last from job to job.
void share_parts(Layout& shared, std::span<const RecordFormat* const> jobs) {
  std::vector<LogSplitter::Wanted> all;
  shared.log = nullptr;
  for (const auto& [view, job] : std::views::zip(shared.views, jobs)) {
    Layout& own = *view.layout;
    if (!own.parts || own.log == nullptr || (shared.log != nullptr && shared.log != own.log)) continue;
    const std::vector<LogSplitter::Wanted> wanted = parts_in(*own.log, *job);
    if (std::ranges::any_of(wanted, [](const auto& part) { return normal_name(part.name) == "duration"; })) continue;
    shared.log = own.log;
    for (const auto& [name, column] : wanted) {
      const auto from = static_cast<size_t>(std::ranges::find(all, name, &LogSplitter::Wanted::name) - all.begin());
      if (from == all.size()) all.push_back({name, from});
      own.loans.push_back({from, column});
    }
    own.parts.reset();
  }
  shared.shared_parts = all.size();
  shared.parts = all.empty() ? nullptr : std::make_shared<LogSplitter>(*shared.log, all);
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
  shared.layout.shares_lines = std::ranges::all_of(
      headers, [&](const Header& job) { return reads_plain_lines(job) && job.size == shared.size; });
  if (shared.layout.shares_lines) share_parts(shared.layout, format.sharers);
  return shared;
}

}  // namespace hashcut
