#include "core/read/input_files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <hashcut/memory/buffer.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/io/listing.h"

namespace hashcut {
namespace {

constexpr size_t head_size = 256;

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
  struct stat status {};
  return fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode) && status.st_blocks > 0 &&
         lseek(STDIN_FILENO, 0, SEEK_CUR) == 0;
}

// A decoder that is given no memory says how much it wants.
uint64_t memory_to_decode(const File& file) {
  try {
    const ByteStream stream(file, {});
  } catch (const NeedsMemory& error) {
    return error.bytes;
  } catch (const Error&) {
    return 0;  // the scan reports damage in its turn
  }
  return 0;
}

size_t fill(const File& pipe, const Buffer& buffer) {
  size_t size = 0;
  while (size < buffer.size()) {
    const size_t count = pipe.read_some(buffer.data() + size, buffer.size() - size);
    if (count == 0) break;
    size += count;
  }
  return size;
}

}  // namespace

std::string InputFile::name() const { return path == "-" ? "standard input" : printable(path); }

File InputFile::open() const {
  if (!copy && path != "-") return File::open(path, O_RDONLY);
  File file = File::borrow(copy ? copy->descriptor() : STDIN_FILENO, name());
  if (regular && lseek(file.descriptor(), 0, SEEK_SET) < 0) throw file_error("read", name());
  return file;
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
  name_ = InputFile{paths.empty() ? "-" : paths[0]}.name();
  if (paths.size() > 1) name_ += fmt::format(" and {} more", paths.size() - 1);
}

void InputFiles::examine(InputFile& input) const {
  const File file = input.open();
  const struct stat status = file.status();
  input.size = static_cast<uint64_t>(status.st_size);
  const std::string head = read_head(file, head_size);
  // The files of /proc and /sys do not know their size.
  input.regular = head.size() >= std::min<uint64_t>(input.size, head_size) && (input.size > 0 || head.empty());
  input.fingerprint = fingerprint_of(std::string_view(head).substr(0, input.size), status);
  const bool binary = format_.binary_width() != 0;
  input.codec = binary ? codec_by_name(input.path) : codec_by_magic(head);
  const bool utf16 = !binary && !format_.records.raw && (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff"));
  input.plain = input.regular && input.codec == Codec::none && !utf16 && format_.records.encoding.empty();
  if (input.regular && (input.codec == Codec::zstd || input.codec == Codec::xz))
    input.known_decoder = memory_to_decode(file);
}

bool InputFiles::all_regular() const { return std::ranges::all_of(files_, &InputFile::regular); }

uint64_t InputFiles::decoder_memory() const {
  uint64_t most = 0;
  for (const InputFile& file : files_) {
    // A pipe may bring anything. These cover `zstd --long`, `xz -9` and `bzip2 -9`.
    const Codec codec = file.regular ? file.codec : Codec::zstd;
    most = std::max(most, mebibyte * (codec == Codec::zstd    ? 136
                                      : codec == Codec::xz    ? 66
                                      : codec == Codec::bzip2 ? 4
                                                              : 0));
  }
  return most;
}

uint64_t InputFiles::known_decoder_memory() const {
  return files_.empty() ? 0 : std::ranges::max(files_, {}, &InputFile::known_decoder).known_decoder;
}

uint64_t InputFiles::stored_bytes() const {
  uint64_t bytes = 0;
  for (const InputFile& file : files_) bytes += file.size;
  return all_regular() ? bytes : 0;
}

std::optional<uint64_t> InputFiles::plain_bytes() const {
  return std::ranges::all_of(files_, &InputFile::plain) ? std::optional(stored_bytes()) : std::nullopt;
}

void InputFiles::copy_pipes(uint64_t memory, const std::string& temp_dir, Monitor& monitor) {
  for (InputFile& input : files_) {
    if (input.regular) continue;
    monitor.begin_phase("copying", 0);
    const File pipe = input.open();
    const Buffer buffer(std::max<uint64_t>(memory, 64 * kibibyte));
    size_t size = fill(pipe, buffer);
    const bool small = size < memory;
    memory -= small ? size : 0;
    auto copy = std::make_shared<File>(small ? File(memfd_create("hashcut", MFD_CLOEXEC), input.name())
                                             : File::temporary(temp_dir));
    if (!copy->is_open()) throw file_error("copy", input.name());
    for (; size > 0; size = size < buffer.size() ? 0 : fill(pipe, buffer)) {
      copy->write({buffer.data(), size});
      monitor.temp_bytes += small ? 0 : size;
      monitor.advance(size);
    }
    input.copy = std::move(copy);
    examine(input);
  }
}

}  // namespace hashcut
