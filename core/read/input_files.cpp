#include "core/read/input_files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <hashcut/base/resources.h>
#include <hashcut/memory/buffer.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/io/listing.h"

namespace hashcut {
namespace {

constexpr size_t head_size = longest_signature;

// Tells a log that was rotated, or truncated and written again, from one that only grew.
uint64_t fingerprint_of(std::string_view head, const struct stat& status) {
  return XXH3_64bits_withSeed(head.data(), head.size(), status.st_ino);
}

std::string read_head(const File& file, uint64_t size) {
  std::string head(std::min<uint64_t>(size, head_size), '\0');
  head.resize(file.read_at(head.data(), head.size(), 0));
  return head;
}

// `< file` is as good as naming the file, unless somebody has read a part of it.
bool standard_input_is_file() {
  struct stat status{};
  return fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode) && status.st_blocks > 0 &&
         lseek(STDIN_FILENO, 0, SEEK_CUR) == 0;
}

// These cover `zstd --long`, `xz -9`, `bzip2 -9` and `lz4`. A pipe or an archive may bring anything.
constexpr uint64_t any_decoder = 136 * mebibyte;

uint64_t usual_decoder_for(Packing::Kind kind) {
  using enum Packing::Kind;
  if (kind == gzip) return 0;
  return kind == bzip2                ? 4 * mebibyte
         : kind == lz4                ? 9 * mebibyte
         : kind == xz || kind == lzma ? 66 * mebibyte
                                      : any_decoder;
}

}  // namespace

std::string InputFile::name() const { return path == "-" ? "standard input" : printable(path); }

File InputFile::open() const {
  const bool is_copy = copy && regular;
  // Opening a FIFO would wait for its writer, and nothing could end that wait.
  if (!is_copy && path != "-") return File::open(path, O_RDONLY | (regular ? 0 : O_NONBLOCK));
  File file = File::borrow(is_copy ? copy->file().descriptor() : STDIN_FILENO, name());
  if (regular && lseek(file.descriptor(), 0, SEEK_SET) < 0) throw file_error("read", name());
  return file;
}

ByteStream::Options InputFile::reading(const RecordFormat& format) const {
  using enum ByteStream::Content;
  return {.content = format.binary_width() != 0 ? binary
                     : format.records.raw       ? bytes
                                                : text,
          .encoding = format.records.encoding,
          .length = regular ? std::optional(size) : std::nullopt};
}

void InputFile::verify(const File& file) const {
  if (!regular) return;
  const struct stat status = file.status();
  if (static_cast<uint64_t>(status.st_size) < size || fingerprint_of(read_head(file, size), status) != fingerprint) {
    throw changed();
  }
}

Error InputFile::changed() const {
  return Error(fmt::format("{} shrank or was replaced while it was being read; run the job again", name()));
}

InputFiles::InputFiles(const std::vector<std::string>& paths, const RecordFormat& format, uint64_t memory)
    : format_(format) {
  // Both lists exist for a moment.
  std::vector<ListedFile> listed = list_files(paths.empty() ? std::vector<std::string>{"-"} : paths, memory / 2);
  memory_ = listing_memory(listed) + listed.size() * sizeof(InputFile);
  files_.reserve(listed.size());
  for (ListedFile& file : listed) {
    InputFile& input = files_.emplace_back(InputFile{std::move(file.path), file.regular});
    if (input.path == "-") input.regular = standard_input_is_file();
    if (input.regular) {
      examine(input);
    } else if (format.records.slice && input.path != "/dev/null") {
      throw Error(fmt::format("--slice needs files that every share can read, and {} is a pipe", input.name()),
                  input.path == "-" ? Error::Kind::usage : Error::Kind::failure);
    }
  }
  if (!all_regular()) usual_decoder_ = any_decoder;
  name_ = InputFile{paths.empty() ? "-" : paths[0]}.name();
  if (paths.size() > 1) name_ += fmt::format(" and {} more", paths.size() - 1);
}

void InputFiles::examine(InputFile& input) {
  const File file = input.open();
  const struct stat status = file.status();
  input.size = static_cast<uint64_t>(status.st_size);
  const std::string head = read_head(file, head_size);
  // The files of /proc and /sys do not know their size.
  input.regular = head.size() >= std::min<uint64_t>(input.size, head_size) && (input.size > 0 || head.empty());
  input.modified = status.st_mtime;
  input.fingerprint = fingerprint_of(std::string_view(head).substr(0, input.size), status);
  const ByteStream::Options reading = input.reading(format_);
  std::string stem = input.path;
  const bool by_name = reading.content == ByteStream::Content::binary;
  const Packing::Kind kind = (by_name ? take_packing_from(stem) : packing_by_content(head)).kind;
  const bool is_packed = kind != Packing::Kind::none && kind != Packing::Kind::foreign;
  input.plain = input.regular && !is_packed && reading.encoding_of(head).empty();
  if (!input.regular || !is_packed) return;
  usual_decoder_ = std::max(usual_decoder_, usual_decoder_for(kind));
  try_decoders(file, reading);
}

// Given no memory, the first layer that needs some says how much. Another may lie inside it.
void InputFiles::try_decoders(const File& file, const ByteStream::Options& reading) {
  try {
    ByteStream stream(file, reading);
    if (stream.next() && !stream.member().empty()) usual_decoder_ = any_decoder;
  } catch (const NeedsMemory& error) {
    known_decoder_ = std::max(known_decoder_, error.bytes + Allowance::base);
    if (usual_decoder_ == 0) usual_decoder_ = any_decoder;
  } catch (const Error&) {
    return;  // the scan reports damage in its turn
  }
}

bool InputFiles::all_regular() const { return std::ranges::all_of(files_, &InputFile::regular); }

uint64_t InputFiles::stored_bytes() const {
  uint64_t bytes = 0;
  for (const InputFile& file : files_) bytes += file.size;
  return all_regular() ? bytes : 0;
}

std::optional<uint64_t> InputFiles::plain_bytes() const {
  return std::ranges::all_of(files_, &InputFile::plain) ? std::optional(stored_bytes()) : std::nullopt;
}

void InputFiles::copy_pipes(uint64_t memory, const TempSpace& temp) {
  const auto pipes = static_cast<uint64_t>(std::ranges::count(files_, false, &InputFile::regular));
  for (InputFile& input : files_) {
    if (!input.regular) input.copy = std::make_shared<Spool>(input.name(), memory / pipes, temp);
  }
}

void InputFiles::turn_to_copies() {
  for (InputFile& input : files_) {
    if (input.copy && !std::exchange(input.regular, true)) examine(input);
  }
}

}  // namespace hashcut
