#include <fmt/format.h>
#include <hashcut/jobs/parts.h>

#include "core/parse/description.h"
#include "jobs/engine.h"

namespace hashcut {
namespace {

// A log may start with a notice or a broken line, which shows little.
class FirstRecord : public OrderedConsumer {
 public:
  struct Enough {};

  FirstRecord(const RecordFormat& format, const Plan& plan) : format_(format), plan_(plan) {}

  void begin_chunk(unsigned /*worker*/, uint64_t /*from*/, uint64_t /*to*/) override {}
  bool take_early(unsigned /*worker*/, const KeyBatch& /*batch*/) override { return false; }
  void end_chunk(unsigned /*worker*/) override {}

  void take(unsigned /*worker*/, const KeyBatch& batch) override {
    for (size_t i = 0; i < batch.size; ++i) {
      RecordParts next = describe_record(batch.bodies[i], *batch.layout, format_, plan_);
      const bool is_notice = next.format == "haproxy" && next.named.size() <= 2;
      const bool fits = (!next.named.empty() && !is_notice) || next.format == "text";
      if (fits || !parts) parts = std::move(next);
      if (fits || ++tries_ == most_tries) throw Enough{};
    }
  }

  std::optional<RecordParts> parts;

 private:
  static constexpr size_t most_tries = 100;

  const RecordFormat& format_;
  const Plan& plan_;
  size_t tries_ = 0;
};

}  // namespace

RecordParts parts(const PartsOptions& options) {
  Engine engine(options.resources);
  engine.add_operand(RecordFormat(options.input, options.records, {}, true), options.input.paths);
  engine.needs().threads = 1;
  engine.start({}, Engine::Results::keys);
  Scanner& input = engine.operand(0);
  FirstRecord first(input.format(), engine.plan());
  try {
    input.scan_in_order(engine.plan(), engine.runtime().monitor, {}, first);
  } catch (const FirstRecord::Enough&) {
    return *first.parts;
  }
  if (!first.parts) throw Error(fmt::format("{} has no records", input.files().name()));
  return *first.parts;
}

}  // namespace hashcut
