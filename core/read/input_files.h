#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/monitor.h"
#include "core/io/byte_stream.h"
#include "core/parse/record_format.h"

namespace hashcut {

// One file of an operand, as it was when the job began. A log that grows is read to that length, so that two passes
// agree; one that shrinks or is replaced is an error.
struct InputFile {
  std::string path;
  bool regular = false;  // it can be read again, and its size is known
  bool plain = false;    // regular, and neither compressed nor transcoded
  Codec codec = Codec::none;
  uint64_t size = 0;
  uint64_t fingerprint = 0;
  uint64_t known_decoder = 0;  // the memory that its header asks for
  std::shared_ptr<File> copy;  // stands in for a pipe

  std::string name() const;
  File open() const;
  // Throws if `file` no longer holds what this one held.
  void verify(const File& file) const;
  Error changed() const;
};

class InputFiles {
 public:
  // Looks at the first bytes of each regular file. The list may take `memory`.
  InputFiles(const std::vector<std::string>& paths, const RecordFormat& format, uint64_t memory);

  size_t size() const { return files_.size(); }
  const InputFile& operator[](size_t index) const { return files_[index]; }
  // For messages: the paths as they were given.
  const std::string& name() const { return name_; }

  uint64_t memory() const { return memory_; }
  bool all_regular() const;
  // For Needs::decoder.
  uint64_t decoder_memory() const;
  uint64_t known_decoder_memory() const;
  // On disk; 0 if there is a pipe.
  uint64_t stored_bytes() const;
  // After decoding, if that is known.
  std::optional<uint64_t> plain_bytes() const;

  // Reads each pipe to its end, so that all files can be read twice. Copies take `memory` before they take disk.
  void copy_pipes(uint64_t memory, const std::string& temp_dir, Monitor& monitor);

 private:
  void examine(InputFile& input) const;

  const RecordFormat& format_;
  std::vector<InputFile> files_;
  std::string name_;
  uint64_t memory_ = 0;
};

}  // namespace hashcut
