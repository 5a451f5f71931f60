// One layer of unpacking, such as the gzip or the tar of a .tar.gz: its name in messages, and its share of memory.
#pragma once

#include <hashcut/base/error.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace hashcut {

// The decoders of a file need `bytes` and may not have them. The caller knows which budget would do, and says so.
class NeedsMemory : public Error {
 public:
  NeedsMemory(const std::string& message, uint64_t needed) : Error(message), bytes(needed) {}
  uint64_t bytes;
};

// The memory that the layers of one file share.
struct Allowance {
  // What every file has anyway. It holds a .tar.gz.
  static constexpr uint64_t base = 272 * 1024;

  uint64_t extra = 0;
  uint64_t used = 0;
};

class Layer {
 public:
  Layer(std::string file, std::string_view format, Allowance& allowance)
      : file_(std::move(file)), format_(format), allowance_(allowance) {}
  // A copy holds no memory yet.
  Layer(const Layer& other) : Layer(other.file_, other.format_, other.allowance_) {}
  Layer(const Layer& other, uint64_t bytes) : Layer(other) { hold(bytes); }
  ~Layer() { allowance_.used -= held_; }

  // Says what the layer takes from now on. Throws NeedsMemory if that is too much.
  void hold(uint64_t bytes);

  const std::string& file() const { return file_; }
  Error truncated() const;
  Error corrupt(std::string_view cause) const;

 private:
  std::string file_;
  std::string_view format_;
  Allowance& allowance_;
  uint64_t held_ = 0;
};

}  // namespace hashcut
