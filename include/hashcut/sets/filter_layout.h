#pragma once

namespace hashcut {

enum class FilterLayout {
  blocked,   // one cache line a key
  classic,   // the textbook filter: smaller and slower
  counting,  // the classic one with 4-bit counters, so that keys can be removed
  fuse,      // a binary fuse filter, the smallest; only for an approximate intersection, as it takes no later keys
};

// The layout of a filter file, unless one is chosen. At lower rates a blocked filter is much larger than a classic one.
inline FilterLayout usual_layout(double fpr) { return fpr >= 0.0001 ? FilterLayout::blocked : FilterLayout::classic; }

}  // namespace hashcut
