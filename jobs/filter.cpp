// The lists become sets (see core/reconcile/lists.h), and the records stream past them.
#include <hashcut/jobs/filter.h>

#include "core/arrange/record_printer.h"
#include "core/parse/header.h"
#include "core/reconcile/match_join.h"
#include "jobs/engine.h"

namespace hashcut {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

// Where the row of names starts, behind any mark and title rows.
size_t start_of_names(std::string_view header) {
  const size_t last_title = header.rfind('\n', header.size() - 2);
  if (last_title != std::string_view::npos) return last_title + 1;
  return header.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
}

// The names of a list's columns, or one for its records, go in front of those of the input.
std::string with_match_column(std::string_view header, std::string_view list_header) {
  if (is_directive(header)) return std::string(header);
  std::string_view names = "match";
  if (!list_header.empty()) {
    names = list_header.substr(start_of_names(list_header));
    names = without_cr(names.substr(0, names.size() - 1));
  }
  return std::string(header).insert(start_of_names(header), std::string(names) + '\t');
}

// Either kind of list may be missing.
class FilterScan : public PrintingScan {
 public:
  FilterScan(Emitter& emitter, Lists* in, Lists* not_in, bool shows_match, MatchJoin* join)
      : PrintingScan(emitter, join != nullptr ? &join->positions() : nullptr),
        in_(in),
        not_in_(not_in),
        shows_match_(shows_match),
        join_(join) {
    if (in != nullptr) follow(in->positions());
    if (not_in != nullptr) follow(not_in->positions());
  }

  void begin_chunk(unsigned worker, uint64_t from, uint64_t to) override {
    PrintingScan::begin_chunk(worker, from, to);
    if (join_ != nullptr) join_->begin_chunk(worker, from);
  }

  void print_header(unsigned worker, std::string_view header) override {
    if (!shows_match_) return PrintingScan::print_header(worker, header);
    const std::string wider = with_match_column(header, in_->header());
    join_ != nullptr ? join_->add_header(worker, wider) : PrintingScan::print_header(worker, wider);
  }

  void print(unsigned worker, const KeyBatch& batch) override {
    uint8_t kept[batch_capacity];
    uint64_t matches[batch_capacity], exclusions[batch_capacity];
    if (join_ != nullptr) {
      find_positions(&join_->positions(), worker, batch, kept);
    } else if (in_ != nullptr) {
      in_->find(worker, batch, matches);
      for (size_t i = 0; i < batch.size; ++i) kept[i] = matches[i] != unlisted;
    } else {
      std::fill_n(kept, batch.size, 1);
      for (const uint16_t record : batch.keyless) kept[record] = not_in_ != nullptr;
    }
    if (not_in_ != nullptr) {
      not_in_->find(worker, batch, exclusions);
      for (size_t i = 0; i < batch.size; ++i) kept[i] &= exclusions[i] == unlisted;
    }
    if (join_ != nullptr) return join_->add_records(worker, batch, {kept, batch.size});
    for (size_t i = 0; shows_match_ && i < batch.size; ++i) {
      __builtin_prefetch(in_->entry(matches[i] & -uint64_t{kept[i]}).data());
      __builtin_prefetch(in_->entry(matches[i] & -uint64_t{kept[i]}).data() + key_padding - 1);
    }
    ResultWriter& output = writer(worker);
    for_each_answer({kept, batch.size}, true, [&](size_t i) {
      shows_match_ ? output.write_labelled(in_->entry(matches[i]), batch.record(i))
                   : output.write_record(batch.record(i));
    });
  }

 private:
  Lists* const in_;
  Lists* const not_in_;
  const bool shows_match_;
  MatchJoin* const join_;
};

class FilterJob {
 public:
  FilterJob(const FilterOptions& options, const Output& output) : options_(options), engine_(options.resources) {
    engine_.add_operands({&options.input, 1}, options.records, options.keys);
    in_ = add_lists(options.in, !options.invert);
    not_in_ = add_lists(options.not_in, options.invert);
    if (in_.empty() && not_in_.empty() && !input().format().has_conditions()) {
      throw usage_error(
          "filter needs a list (--in, --not-in) or a condition (--where, --since, --until, --match, --exclude)");
    }
    if (options.show_match && in_.empty()) throw usage_error("--show-match shows the records of a list; add --in LIST");
    if (options.list_key && in_.empty() && not_in_.empty()) throw usage_error("--list-key needs --in or --not-in");

    Needs& needs = engine_.needs();
    needs.resident = !in_.empty() || !not_in_.empty();
    needs.operands = std::min<size_t>(needs.operands, 3);  // lists of one kind are grouped together
    const auto is_pipe = [](const Scanner* scanner) { return !scanner->files().all_regular(); };
    pipes_ = is_pipe(&input()) + (options.show_match ? std::ranges::count_if(in_, is_pipe) : 0);
    needs.copies_pipes = needs.resident && pipes_ > 0;
    if (options.show_match) needs.hashed_lanes = std::max(needs.hashed_lanes, 2U);
    engine_.start(output, Engine::Results::keys);
  }

  Statistics run() {
    Plan plan = engine_.plan();
    plan.pipe_memory /= std::max<size_t>(pipes_, 1);
    // Ranges stay in memory throughout, so they also take a part of the workspace, which short keys leave free.
    const KeyOptions& keys = input().format().keys;
    const uint64_t borrowed = keys.type == KeyType::address ? plan.workspace / 4 : 0;
    plan.workspace -= borrowed;
    const Runtime runtime{plan, engine_.runtime().monitor, engine_.runtime().pages};

    for (size_t i = 0; options_.show_match && i < in_.size(); ++i) in_[i]->prepare_to_read_twice(plan);
    uint64_t memory = plan.resident + borrowed;
    const auto [in, not_in] = read_lists(runtime, memory);
    std::optional<MatchJoin> join;
    if (options_.show_match && !in->has_entries_in_memory()) {
      join.emplace(runtime, in_, in->ranges(), input());
      engine_.for_each_share([&](Shares& shares) { join->join_share(shares, memory); });
      join->close();
    }

    const char* const strategy = input().has_been_read() ? "hash" : "stream";
    FilterScan(engine_.emitter(), in.get(), not_in.get(), options_.show_match, join ? &*join : nullptr)
        .run(runtime, input(), true);
    if (join) join->print(engine_.emitter().writer(0));
    Statistics statistics = engine_.finish(strategy);
    const uint64_t unconditional = input().tally().records - input().tally().ruled_out;
    if (in && statistics.results == 0) add_hint(*in, statistics);
    if (not_in && statistics.results == unconditional) add_hint(*not_in, statistics);
    return statistics;
  }

 private:
  Scanner& input() { return engine_.operand(0); }

  using BothLists = std::array<std::unique_ptr<Lists>, 2>;

  // Those to be in, and those not to be in. What they keep is taken off `memory`.
  BothLists read_lists(const Runtime& runtime, uint64_t& memory) {
    const KeyOptions& keys = input().format().keys;
    const auto read = [&](bool by_shares) {
      uint64_t left = memory;
      BothLists both;
      if (!not_in_.empty())
        both[1] = std::make_unique<Lists>(runtime, keys, not_in_, left, Lists::Keeps{false, by_shares});
      if (!in_.empty())
        both[0] = std::make_unique<Lists>(runtime, keys, in_, left, Lists::Keeps{options_.show_match, by_shares});
      for (const auto& lists : both) {
        if (!lists) continue;
        if (by_shares && !(options_.show_match && lists == both[0])) {
          engine_.for_each_share([&](Shares& shares) { lists->join_share(shares, input(), left); });
          lists->close();
        } else {
          lists->settle(input(), left);
        }
      }
      memory = left;
      return both;
    };
    try {
      return read(false);
    } catch (const TempSpaceFull&) {
      if (!engine_.may_read_again()) throw;
    }
    return read(true);
  }

  std::vector<Scanner*> add_lists(std::vector<std::string> paths, bool with_single_list) {
    if (with_single_list && !options_.list.empty()) paths.insert(paths.begin(), options_.list);
    std::vector<Scanner*> lists;
    for (const std::string& path : paths) {
      engine_.add_operand(list_format(input().format(), options_.list_key), {path});
      lists.push_back(&engine_.operand(operands_++));
    }
    return lists;
  }

  static void add_hint(const Lists& lists, Statistics& statistics) {
    if (!lists.hint().empty()) statistics.notes.push_back("nothing matched, and " + lists.hint());
  }

  const FilterOptions& options_;
  Engine engine_;
  size_t operands_ = 1, pipes_ = 0;
  std::vector<Scanner*> in_, not_in_;
};

}  // namespace

Statistics filter(const FilterOptions& options, const Output& output) {
  refuse_weight(options.records);
  check_takes_records(output);
  return FilterJob(options, output).run();
}

}  // namespace hashcut
