// Synthetic input for examples, tests and benchmarks. A record is made from a numbered key, and different keys give
// different text, so the answer to a job follows from the options. The bytes depend on neither the CPU nor the threads.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace hashcut {

enum class RecordKind {
  log,      // a combined access log, 170 bytes a line; the key is the client, and one key in 20 is IPv6
  ips,      // IPv4 addresses
  ipv6,     // IPv6 addresses
  ints,     // the key's number itself
  ids,      // integers spread over all 64 bits
  queries,  // four words, 28 bytes a line
  urls,     // 114 bytes a line
};

enum class Skew {
  flat,        // each record draws any key with the same chance
  zipf,        // the key of rank r is drawn in proportion to 1 / r; the first key is the most frequent
  sequential,  // the keys in order, again and again
  shuffled,    // the same counts as `sequential` after each whole pass, in a scattered order
};

// By the names that the command line uses.
const std::map<std::string, RecordKind>& record_kinds();
const std::map<std::string, Skew>& skews();

struct GenerateOptions {
  RecordKind kind = RecordKind::log;
  uint64_t records = 0;
  std::optional<uint64_t> distinct;  // default: `records`, or as many keys as the kind has
  uint64_t first_key = 0;
  std::optional<Skew> skew;  // default: flat for ints and ids, else zipf
  uint64_t seed = 0;         // the same seed draws the same key numbers for every kind
  unsigned threads = 1;
};

// Calls `write` with runs of whole lines, in order, one call at a time, from any thread; what it throws ends the run.
// Keys beyond the kind's last are a usage error, thrown before the first call.
void generate(const GenerateOptions& options, const std::function<void(std::string_view)>& write);

}  // namespace hashcut
