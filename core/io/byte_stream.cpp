#include "core/io/byte_stream.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "core/base/text.h"

namespace hashcut {
namespace {

using namespace std::string_view_literals;
using Kind = Packing::Kind;

constexpr unsigned deepest_nesting = 4;
constexpr uint64_t zip_copy_memory = 128 * 1024;

// The default of 64 KiB makes the two ends of a pipe wake each other all the time. This is the most that anyone may
// ask.
constexpr int pipe_size = 1 << 20;

// The first bytes of `source`, which will give them again.
std::string peek(ByteSource& source) {
  std::string head(longest_signature, '\0');
  size_t size = 0;
  while (may_start_signature({head.data(), size}) || (size < 4 && (head[0] == '\0' || head[0] == '\xff'))) {
    const size_t got = source(&head[size], head.size() - size);
    if (got == 0) break;
    size += got;
  }
  head.resize(size);
  source = preceded_by(head, std::move(source));
  return head;
}

ByteSource decoded(ByteSource source, Kind kind, const Layer& layer) {
  constexpr std::array decoders = {gzip_decoder, zstd_decoder, xz_decoder, lzma_decoder, bzip2_decoder, lz4_decoder};
  constexpr std::array kinds = {Kind::gzip, Kind::zstd, Kind::xz, Kind::lzma, Kind::bzip2, Kind::lz4};
  return decoders.at(std::ranges::find(kinds, kind) - kinds.begin())(std::move(source), layer);
}

Error foreign_error(const std::string& name, std::string_view kind) {
  return Error(
      fmt::format("{} is {}, which hashcut does not read; export or unpack it as text first", printable(name), kind));
}

ByteSource bytes_of(Archive::Zip zip) {
  return [zip = std::move(zip), offset = uint64_t{0}](char* data, size_t size) mutable {
    size = zip.read_at(data, std::min<uint64_t>(size, zip.size - offset), offset);
    offset += size;
    return size;
  };
}

}  // namespace

std::string ByteStream::Options::encoding_of(std::string_view head) const {
  if (content != Content::text || head.starts_with("\xef\xbb\xbf")) return {};
  if (head.starts_with("\xff\xfe\0\0"sv)) return "UTF-32LE";
  if (head.starts_with("\0\0\xfe\xff"sv)) return "UTF-32BE";
  if (head.starts_with("\xff\xfe")) return "UTF-16LE";
  return head.starts_with("\xfe\xff") ? "UTF-16BE" : encoding;
}

ByteStream::ByteStream(const File& file, Options options)
    : file_(file), options_(std::move(options)), allowance_{options_.codec_memory} {
  const int present_size = fcntl(file.descriptor(), F_GETPIPE_SZ);
  if (present_size > 0 && present_size < pipe_size) fcntl(file.descriptor(), F_SETPIPE_SZ, pipe_size);
}

// Each layer reads from those outside it.
ByteStream::~ByteStream() {
  text_ = nullptr;
  while (!archives_.empty()) archives_.pop_back();
}

size_t ByteStream::read_file(char* data, size_t size) {
  size = std::min(size, options_.length.value_or(UINT64_MAX) - consumed_);
  while (options_.on_silence && !ended_ && !file_.has_input(std::chrono::milliseconds(20))) options_.on_silence();
  size = ended_ || size == 0 ? 0 : file_.read_some(data, size);
  consumed_ += size;
  ended_ = size == 0;
  if (options_.copy != nullptr) options_.copy->append({data, size});
  return size;
}

bool ByteStream::next() {
  text_ = nullptr;
  const auto file = [this](char* data, size_t size) { return read_file(data, size); };
  if (!std::exchange(started_, true) && peel(file, {})) return true;
  while (!archives_.empty()) {
    OpenArchive& open = archives_.back();
    const std::optional<std::string> name = open.archive->next();
    const auto member = [&open](char* data, size_t size) { return open.archive->read(data, size); };
    if (!name) {
      archives_.pop_back();
    } else if (peel(member, {open.nesting.member + ':' + *name, open.nesting.codecs})) {
      return true;
    }
  }
  return false;
}

// Returns true if it comes to a text, and false if to an archive.
bool ByteStream::peel(ByteSource source, Nesting nesting) {
  const std::string name = file_.name() + nesting.member;
  std::string head;
  for (std::string stem = name;; plain_ = false) {
    head = peek(source);
    const Packing packing = options_.content == Content::binary ? take_packing_from(stem) : packing_by_content(head);
    if (packing.kind == Kind::foreign && options_.content == Content::text) throw foreign_error(name, packing.name);
    if (packing.kind == Kind::none || packing.kind == Kind::foreign) break;
    if ((packing.is_archive() ? archives_.size() : nesting.codecs++) == deepest_nesting) {
      throw Error(
          fmt::format("{} is packed more than {} times over; unpack it first", printable(name), deepest_nesting));
    }
    const Layer layer(name, packing.name, allowance_);
    if (!packing.is_archive()) {
      source = decoded(std::move(source), packing.kind, layer);
      continue;
    }
    const bool is_outermost = std::exchange(plain_, false);
    archives_.emplace_back().nesting = nesting;
    std::optional<Archive>& archive = archives_.back().archive;
    if (packing.kind == Kind::tar) {
      archive.emplace(std::move(source), layer);
      return false;
    }
    Archive::Zip zip = whole_zip(std::exchange(source, nullptr), layer, is_outermost);
    if (archive.emplace(zip, layer).foreign_kind().empty()) return false;
    if (options_.content == Content::text) throw foreign_error(name, archive->foreign_kind());
    archives_.pop_back();
    source = bytes_of(std::move(zip));
    break;
  }
  const std::string encoding = options_.encoding_of(head);
  text_ = encoding.empty() ? std::move(source) : utf8_decoder(std::move(source), name, encoding);
  member_ = std::move(nesting.member);
  plain_ &= encoding.empty();
  return true;
}

Archive::Zip ByteStream::whole_zip(const ByteSource& source, const Layer& layer, bool is_outermost) {
  if (is_outermost && options_.length) {
    const auto read_at = [this](char* data, size_t size, uint64_t offset) {
      size = file_.read_at(data, size, offset);
      if (text_) consumed_ = std::max(consumed_, offset + size);
      return size;
    };
    return {read_at, *options_.length};
  }
  const auto copy = std::make_shared<std::pair<Layer, Spool>>(
      std::piecewise_construct, std::tie(layer), std::forward_as_tuple(layer.file(), zip_copy_memory, options_.temp));
  copy->first.hold(zip_copy_memory);
  std::array<char, 64 * 1024> piece;
  while (const size_t size = source(piece.data(), piece.size())) copy->second.append({piece.data(), size});
  return {[copy](char* data, size_t size, uint64_t offset) { return copy->second.file().read_at(data, size, offset); },
          copy->second.size()};
}

}  // namespace hashcut
