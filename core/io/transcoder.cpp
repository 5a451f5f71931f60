// Other encodings to UTF-8, by iconv.
#include <fmt/format.h>
#include <hashcut/base/error.h>
#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <memory>

#include "core/base/text.h"
#include "core/io/codecs.h"
#include "core/io/file.h"

namespace hashcut {
namespace {

class Transcoder {
 public:
  Transcoder(ByteSource source, std::string name, std::string encoding)
      : source_(std::move(source)),
        name_(std::move(name)),
        encoding_(std::move(encoding)),
        converter_(iconv_open("UTF-8", encoding_.c_str())) {
    if (reinterpret_cast<intptr_t>(converter_) != -1) return;
    if (errno != EINVAL) throw file_error("transcode", name_);
    throw usage_error(fmt::format("unknown --encoding {}; `iconv -l` lists the names", excerpt(encoding_)));
  }
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;
  ~Transcoder() { iconv_close(converter_); }

  size_t read(char* data, size_t size) {
    if (unread_.empty()) {
      if (size >= small_.size()) return convert(data, size);
      unread_ = {small_.data(), convert(small_.data(), small_.size())};
    }
    size = unread_.copy(data, size);
    unread_.remove_prefix(size);
    return size;
  }

 private:
  size_t convert(char* data, size_t size) {
    size_t room = size;
    while (!ended_) {
      const bool invalid = iconv(converter_, &next_, &left_, &data, &room) == SIZE_MAX && errno == EILSEQ;
      if (room < size) return size - room;
      if (invalid) throw not_encoded("is not");
      refill();
    }
    if (left_ != 0) throw not_encoded("starts a truncated character of");
    // Some encodings hold back a letter in case an accent follows.
    iconv(converter_, nullptr, nullptr, &data, &room);
    return size - room;
  }

  // Keeps the start of a character that the last read cut in two.
  void refill() {
    std::memmove(input_.data(), next_, left_);
    next_ = input_.data();
    const size_t got = source_(next_ + left_, input_.size() - left_);
    left_ += got;
    taken_ += got;
    ended_ = got == 0;
  }

  Error not_encoded(std::string_view fault) const {
    return Error(fmt::format("{}: byte {} {} {}; check the file, or give its true --encoding", printable(name_),
                             taken_ - left_ + 1, fault, printable(encoding_)));
  }

  ByteSource source_;
  std::string name_;
  std::string encoding_;
  iconv_t converter_;
  std::array<char, 32 * 1024> input_;
  char* next_ = input_.data();
  size_t left_ = 0;
  uint64_t taken_ = 0;
  bool ended_ = false;
  // iconv writes whole characters only, so a tiny read is served from here.
  std::array<char, 32> small_;
  std::string_view unread_;
};

}  // namespace

ByteSource utf8_decoder(ByteSource source, const std::string& name, const std::string& encoding) {
  return [transcoder = std::make_shared<Transcoder>(std::move(source), name, encoding)](char* data, size_t size) {
    return transcoder->read(data, size);
  };
}

}  // namespace hashcut
