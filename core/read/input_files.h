// The files of one operand.
#pragma once

#include <ctime>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/io/byte_stream.h"
#include "core/parse/record_format.h"

namespace hashcut {

// One file, as it was when the job began. A log that grows is read to that length, so that two passes agree; one that
// shrinks or is replaced is an error.
struct InputFile {
  std::string name() const;
  File open() const;
  ByteStream::Options reading(const RecordFormat& format) const;
  // Throws if `file` no longer holds what this one held.
  void verify(const File& file) const;
  Error changed() const;

  std::string path;
  bool regular = false;  // it can be read again, and its size is known
  bool plain = false;    // regular, and neither packed nor transcoded
  uint64_t size = 0;
  uint64_t fingerprint = 0;
  int64_t modified = std::time(nullptr);  // which is now for a pipe
  std::shared_ptr<Spool> copy;            // of a pipe, which it stands in for once that has been read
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
  // The most that a usual file of their kinds takes, and that their headers ask for.
  uint64_t usual_decoder_memory() const { return usual_decoder_; }
  uint64_t known_decoder_memory() const { return known_decoder_; }
  // On disk; 0 if there is a pipe.
  uint64_t stored_bytes() const;
  // After decoding, if that is known.
  std::optional<uint64_t> plain_bytes() const;

  // Has each pipe copied while it is read. The copies take `memory` before they take disk.
  void copy_pipes(uint64_t memory, const TempSpace& temp);
  // After that reading, they can be read again.
  void turn_to_copies();

 private:
  void examine(InputFile& input);
  void try_decoders(const File& file, const ByteStream::Options& reading);

  const RecordFormat& format_;
  std::vector<InputFile> files_;
  std::string name_;
  uint64_t memory_ = 0;
  uint64_t usual_decoder_ = 0, known_decoder_ = 0;
};

}  // namespace hashcut
