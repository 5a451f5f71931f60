#pragma once

namespace hashcut {

enum class FilterLayout {
  blocked,   // one cache line a key
  classic,   // the textbook filter: smaller and slower
  counting,  // the classic one with 4-bit counters, so that keys can be removed
};

}  // namespace hashcut
