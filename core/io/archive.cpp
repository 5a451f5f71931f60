#include "core/io/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <clocale>
#include <utility>

namespace hashcut {
namespace {

constexpr size_t buffer_size = 32 * 1024;
constexpr size_t header_piece = 2048;
constexpr uint64_t tar_memory = buffer_size + 32 * 1024;
constexpr uint64_t zip_memory = buffer_size + 320 * 1024;
// libarchive keeps a zip file's directory, and several spellings of a long name.
constexpr uint64_t memory_for_a_header_byte = 5;

// libarchive converts names to the encoding of the thread's locale, and loses those that it cannot.
class Utf8Names {
 public:
  Utf8Names() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = uselocale(utf8);
  }
  ~Utf8Names() { uselocale(before_); }

 private:
  locale_t before_;
};

std::string name_of(archive_entry* entry) {
  const Utf8Names names;
  const char* name = archive_entry_pathname(entry);
  return name != nullptr ? name : "(a member whose name cannot be read)";
}

// macOS stores each file's attributes as another.
bool is_ordinary(archive_entry* entry, const std::string& name) {
  const std::string path = '/' + name;
  return archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr &&
         !path.contains("/__MACOSX/") && path.compare(path.rfind('/'), 3, "/._") != 0 && !path.ends_with("/.DS_Store");
}

}  // namespace

Archive::Archive(ByteSource tar, const Layer& layer)
    : layer_(layer), source_(std::move(tar)), own_memory_(tar_memory), reader_(nullptr, archive_read_free) {
  open();
}

Archive::Archive(Zip zip, const Layer& layer)
    : layer_(layer), zip_size_(zip.size), own_memory_(zip_memory), reader_(nullptr, archive_read_free) {
  source_ = [this, read_at = std::move(zip.read_at)](char* data, size_t size) {
    return read_at(data, std::min<uint64_t>(size, *zip_size_ - std::min(offset_, *zip_size_)), offset_);
  };
  open();
  inspect_zip();
  open();
}

void Archive::open() {
  layer_.hold(own_memory_ + memory_for_a_header_byte * largest_header_);
  buffer_.resize(buffer_size);
  offset_ = 0;
  reader_.reset(archive_read_new());
  archive* const reader = reader_.get();
  if (reader == nullptr) throw std::bad_alloc();
  if (zip_size_) {
    archive_read_support_format_zip_seekable(reader);
    archive_read_set_seek_callback(reader, [](archive*, void* self, la_int64_t offset, int whence) -> la_int64_t {
      Archive& zip = *static_cast<Archive*>(self);
      offset += static_cast<la_int64_t>(whence == SEEK_END ? *zip.zip_size_ : whence == SEEK_CUR ? zip.offset_ : 0);
      if (offset < 0) return ARCHIVE_FATAL;
      zip.offset_ = offset;
      return offset;
    });
    archive_read_set_skip_callback(reader, [](archive*, void* self, la_int64_t size) {
      static_cast<Archive*>(self)->offset_ += size;
      return size;
    });
  } else {
    archive_read_support_format_tar(reader);
    // Otherwise what follows the first end mark, and the checksum of a codec around it, would never be read.
    archive_read_set_format_option(reader, "tar", "read_concatenated_archives", "1");
  }
  const auto read = [](archive*, void* self, const void** data) -> la_ssize_t {
    *data = static_cast<Archive*>(self)->buffer_.data();
    return static_cast<Archive*>(self)->fetch();
  };
  if (archive_read_open(reader, this, nullptr, read, nullptr) == ARCHIVE_OK) return;
  if (zip_size_ && !failure_) throw layer_.truncated();  // its directory is not at its end
  fail();
}

ptrdiff_t Archive::fetch() noexcept {
  try {
    const size_t size = source_(buffer_.data(), header_bytes_ ? header_piece : buffer_size);
    starts_with_member_ |= header_bytes_ && offset_ == 0;
    offset_ += size;
    ended_ = size == 0;
    const std::string_view piece(buffer_.data(), size);
    if (header_bytes_ && piece.find_first_not_of('\0') != std::string_view::npos) {
      // A zip file's directory runs to its end, and the first member's header is read with it.
      const uint64_t to_come = zip_size_ && piece.starts_with("PK\1\2") ? *zip_size_ - offset_ + buffer_size : 0;
      largest_header_ = std::max(largest_header_, (*header_bytes_ += size) + to_come);
      layer_.hold(own_memory_ + memory_for_a_header_byte * largest_header_);
    }
    return static_cast<ptrdiff_t>(size);
  } catch (...) {
    failure_ = std::current_exception();
    return ARCHIVE_FATAL;
  }
}

void Archive::fail() const {
  if (failure_) std::rethrow_exception(failure_);
  if (ended_ && !zip_size_) throw layer_.truncated();
  const char* cause = archive_error_string(reader_.get());
  throw layer_.corrupt(cause != nullptr ? cause : "bad member");
}

archive_entry* Archive::next_entry() {
  const Utf8Names names;
  archive_entry* entry = nullptr;
  header_bytes_ = 0;
  const int result = archive_read_next_header(reader_.get(), &entry);
  header_bytes_.reset();
  if (failure_ || (result != ARCHIVE_OK && result != ARCHIVE_WARN && result != ARCHIVE_EOF)) fail();
  if (result != ARCHIVE_EOF) return entry;
  // A tar file that is cut between two members lacks only its end mark.
  if (!zip_size_ && archive_filter_bytes(reader_.get(), 0) == archive_read_header_position(reader_.get())) {
    throw layer_.truncated();
  }
  return nullptr;
}

// Before any member is read.
void Archive::inspect_zip() {
  while (archive_entry* entry = next_entry()) {
    const std::string name = name_of(entry);
    const std::string_view format = archive_format_name(reader_.get());
    const std::string_view method = format.substr(std::min(format.find('('), format.size()));
    // Only the last one's directory would be found.
    if (!starts_with_member_) foreign_kind_ = "a run of several zip files";
    if (name.starts_with("xl/workbook.")) foreign_kind_ = "an Excel workbook";
    if (name == "word/document.xml" || name == "ppt/presentation.xml") foreign_kind_ = "an Office document";
    if (name == "META-INF/manifest.xml") foreign_kind_ = "an OpenDocument file";
    if (archive_entry_is_encrypted(entry) != 0) {
      foreign_kind_ = "an encrypted zip file";
    } else if (method == "(bzip)") {
      own_memory_ = zip_memory + bzip2_decoder_memory;
    } else if (method != "(uncompressed)" && method != "(deflation)" && is_ordinary(entry, name)) {
      // Their decoders take whatever memory the member asks for.
      foreign_kind_ = fmt::format("a zip file with a rare compression {}", method);
    }
  }
}

std::optional<std::string> Archive::next() {
  while (archive_entry* entry = next_entry()) {
    modified_ = archive_entry_mtime(entry);
    if (std::string name = name_of(entry); is_ordinary(entry, name)) return name;
    if (archive_read_data_skip(reader_.get()) != ARCHIVE_OK) fail();
  }
  return std::nullopt;
}

size_t Archive::read(char* data, size_t size) {
  const la_ssize_t got = archive_read_data(reader_.get(), data, size);
  if (got < 0) fail();
  return got;
}

}  // namespace hashcut
