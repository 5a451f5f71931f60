// Seeded randomness, and how much of it a run asks for.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>

namespace hashcut::test {

// `quick` in an ordinary run, `thorough` under `tools/test --long`.
inline uint64_t effort(uint64_t quick, uint64_t thorough) {
  return std::getenv("HASHCUT_TEST_LONG") != nullptr ? thorough : quick;
}

// The same numbers with every standard library. HASHCUT_TEST_SEED=N gives other ones.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed + (run_seed() << 32)) {}

  uint64_t next() { return engine_(); }
  uint64_t below(uint64_t bound) { return next() % bound; }
  bool one_in(uint64_t cases) { return below(cases) == 0; }

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  // Up to `longest` pieces, joined.
  std::string text(std::initializer_list<std::string_view> pieces, uint64_t longest) {
    std::string joined;
    for (uint64_t left = below(longest + 1); left > 0; --left) joined += pick(pieces);
    return joined;
  }

 private:
  static uint64_t run_seed() {
    const char* seed = std::getenv("HASHCUT_TEST_SEED");
    return seed != nullptr ? std::stoull(seed) : 0;
  }

  std::mt19937_64 engine_;
};

}  // namespace hashcut::test
