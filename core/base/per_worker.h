#pragma once

#include <memory>
#include <utility>
#include <vector>

namespace hashcut {

// One T for each worker that asks for it. A worker touches only its own; the rest is for when none is running.
template <typename T>
class PerWorker {
 public:
  explicit PerWorker(unsigned workers) : items_(workers) {}

  // The arguments construct the T on first use.
  template <typename... Arguments>
  T& get(unsigned worker, Arguments&&... arguments) {
    if (!items_[worker]) items_[worker] = std::make_unique<Padded>(std::forward<Arguments>(arguments)...);
    return items_[worker]->item;
  }

  T* find(unsigned worker) { return items_[worker] ? &items_[worker]->item : nullptr; }

  template <typename Visit>
  void for_each(Visit visit) const {
    for (const auto& padded : items_) {
      if (padded) visit(padded->item);
    }
  }

  void clear() {
    for (auto& padded : items_) padded.reset();
  }

 private:
  // Workers must not share a cache line.
  struct alignas(128) Padded {
    template <typename... Arguments>
    explicit Padded(Arguments&&... arguments) : item(std::forward<Arguments>(arguments)...) {}
    T item;
  };

  std::vector<std::unique_ptr<Padded>> items_;
};

}  // namespace hashcut
