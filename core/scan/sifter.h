// A consumer that passes some of a scan's keys on to another.
#pragma once

#include "core/scan/consumer.h"

namespace hashcut {

class Sifter : public ScanConsumer {
 public:
  explicit Sifter(ScanConsumer& next) : next_(next) {}

  void take(unsigned worker, const KeyBatch& batch) override;
  bool wants_pause() const override { return next_.wants_pause(); }
  void pause() override { next_.pause(); }

 protected:
  // Sets `passes[i]` to 1 or 0 for each row; or returns false if all pass.
  virtual bool sift(unsigned worker, const AnyRows& rows, uint8_t* passes) = 0;

 private:
  ScanConsumer& next_;
};

}  // namespace hashcut
