// Cuts a chunk into batches of records, without what is no part of them: line ends, holes, empty lines and comments.
#pragma once

#include "core/parse/chunk.h"
#include "core/parse/part_reader.h"

namespace hashcut {

// Successive records with one layout.
struct RecordBatch {
  size_t size = 0;
  Column bodies;
  uint32_t starts[batch_capacity];  // in the chunk
  const Layout* layout = nullptr;
  std::string_view header;     // to be printed in front of them
  bool lacks_endings = false;  // some body is not followed by its line ending
};

// One worker's.
class Framer {
 public:
  Framer(const RecordFormat& format, bool gives_headers) : format_(format), gives_headers_(gives_headers) {}

  // `chunk` must last until `next` has returned false.
  void begin(const Chunk& chunk);
  // A batch may be empty. Throws a RecordError once the records before it have been given.
  bool next(RecordBatch& batch);

 private:
  void find_ends();
  void list_packed(RecordBatch& batch);
  void list_untidy(RecordBatch& batch);
  bool is_layout_line(std::string_view body) const;
  void follow_directive(std::string_view line);

  const RecordFormat& format_;
  const bool gives_headers_;

  const Chunk* chunk_ = nullptr;
  const Layout* layout_ = nullptr;
  bool splits_lines_ = false;
  size_t start_ = 0;  // of the next record
  RecordEnds walk_;
  uint32_t ends_[batch_capacity];
  size_t next_end_ = 0, end_count_ = 0;

  Layout simpler_;  // for tab-separated lines whose quotes leave no doubt
  Layout w3c_;
  std::optional<std::string> directive_;  // that `w3c_` follows
};

}  // namespace hashcut
