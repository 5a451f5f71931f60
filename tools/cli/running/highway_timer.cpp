// When Highway 1.0 is loaded, it spends 4 ms measuring a timer for its own benchmarks, which is as long as a small job
// takes. The program runs none of them, so it answers in the library's place.
#include <cstdint>

namespace hwy::platform {

// NOLINTNEXTLINE(readability-identifier-naming): Highway chose the name
uint64_t TimerResolution() { return 1; }

}  // namespace hwy::platform
