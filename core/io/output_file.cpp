#include "core/io/output_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <optional>

#include "core/io/atomic_file.h"
#include "core/io/byte_stream.h"
#include "core/io/codecs.h"

namespace hashcut {

struct OutputFile::State {
  const File& file() const { return atomic ? atomic->file() : borrowed; }

  std::optional<AtomicFile> atomic;
  File borrowed;
  Encoder encoder{[this](std::string_view data) { file().write(data); }, [] {}};
};

OutputFile::OutputFile(const std::string& path) : state_(std::make_unique<State>()) {
  state_->atomic.emplace(path);
  const Codec codec = codec_by_name(path);
  if (codec == Codec::gzip) state_->encoder = gzip_encoder(state_->encoder.write);
  if (codec == Codec::zstd) state_->encoder = zstd_encoder(state_->encoder.write);
}

OutputFile::OutputFile(int descriptor) : state_(std::make_unique<State>()) {
  state_->borrowed = File::borrow(
      descriptor, descriptor == STDOUT_FILENO ? "standard output" : fmt::format("descriptor {}", descriptor));
}

OutputFile::~OutputFile() = default;

uint64_t OutputFile::memory_needed(std::string_view path) {
  const Codec codec = codec_by_name(path);
  if (codec == Codec::gzip) return gzip_encoder_memory;
  return codec == Codec::zstd ? zstd_encoder_memory : 0;
}

void OutputFile::write(std::string_view data) { state_->encoder.write(data); }

void OutputFile::commit() {
  state_->encoder.finish();
  if (state_->atomic) state_->atomic->commit();
}

bool OutputFile::is_terminal() const { return isatty(state_->file().descriptor()) != 0; }

}  // namespace hashcut
