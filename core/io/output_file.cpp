#include "core/io/output_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <optional>
#include <utility>

#include "core/base/text.h"
#include "core/io/atomic_file.h"
#include "core/io/codecs.h"

namespace hashcut {
namespace {

// Endings that promise a format which hashcut does not write.
constexpr std::string_view foreign_endings =
    ".xz.lzma.lz.lz4.lzo.lzop.bz2.bzip2.br.snappy."                                      // compressors
    "tar.tgz.taz.tbz.tbz2.txz.tlz.tzst.zip.zipx.7z.rar.cpio.cab.jar."                    // archives
    "xlsx.xlsm.xlsb.xls.ods.docx.doc.odt.pptx."                                          // documents
    "parquet.orc.avro.arrow.feather.sqlite.sqlite3.duckdb.h5.hdf5.npy.npz.pcap.pcapng."  // data
    "png.pdf.jpg.jpeg.gif.webp.avif.heic.bmp.tif.tiff.ico.eps.ps.emf.wmf.";              // pictures
// Results may have these names, but no picture.
constexpr std::string_view text_endings = ".html.htm.csv.tsv.json.jsonl.tex.";

// Takes ".txt" off "a.TXT", and returns it. Empty if there is none.
std::string take_ending(std::string_view& path) {
  const size_t dot = path.find_last_of("./");
  if (dot == std::string_view::npos || path[dot] == '/') return {};
  std::string ending(path.substr(dot));
  path.remove_suffix(ending.size());
  for (char& letter : ending) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 'a' - 'A') : letter;
  return ending;
}

bool is_among(std::string_view endings, const std::string& ending) {
  return !ending.empty() && endings.find(ending + '.') != std::string_view::npos;
}

bool promises_gzip(std::string_view path) { return is_among(".gz.gzip.svgz.", take_ending(path)); }
bool promises_zstd(std::string_view path) { return is_among(".zst.zstd.", take_ending(path)); }

}  // namespace

void check_output_name(std::string_view path, Content content) {
  std::string_view rest = path;
  while (content == Content::directory && rest.ends_with('/')) rest.remove_suffix(1);
  const bool compressed = content != Content::directory && (promises_gzip(rest) || promises_zstd(rest));
  // Unlike .z, which may just be a letter, .Z is the ending of `compress`.
  const bool promises_compress = rest.ends_with(".Z");
  std::string ending = take_ending(rest);
  if (compressed && ending != ".svgz") ending = take_ending(rest);
  if (!promises_compress && !is_among(foreign_endings, ending) && !is_among(".gz.gzip.zst.zstd.", ending) &&
      !is_among(content == Content::plot ? text_endings : ".svg.svgz.", ending)) {
    return;
  }
  throw usage_error(fmt::format("{} promises a format that hashcut does not write there; {}", printable(path),
                                content == Content::plot ? "a plot is SVG, so end its name in .svg"
                                : content == Content::directory
                                    ? "the parts are plain files, so leave that ending out"
                                    : "leave that ending out, or compress with .gz or .zst"));
}

struct OutputFile::State {
  const File& file() const { return atomic ? atomic->file() : borrowed; }

  std::optional<AtomicFile> atomic;
  File borrowed;
  Encoder encoder{[this](std::string_view data) { file().write(data); }, [] {}};
};

OutputFile::OutputFile(const std::string& path) : state_(std::make_unique<State>()) {
  state_->atomic.emplace(path);
  if (promises_gzip(path)) state_->encoder = gzip_encoder(state_->encoder.write);
  if (promises_zstd(path)) state_->encoder = zstd_encoder(state_->encoder.write);
}

OutputFile::OutputFile(int descriptor) : state_(std::make_unique<State>()) {
  state_->borrowed = File::borrow(
      descriptor, descriptor == STDOUT_FILENO ? "standard output" : fmt::format("descriptor {}", descriptor));
}

OutputFile::~OutputFile() = default;

uint64_t OutputFile::memory_needed(std::string_view path) {
  if (promises_gzip(path)) return gzip_encoder_memory;
  return promises_zstd(path) ? zstd_encoder_memory : 0;
}

void OutputFile::write(std::string_view data) { state_->encoder.write(data); }

void OutputFile::await_reader() const { state_->file().await_reader(); }

void OutputFile::flush() {
  std::exchange(state_->encoder.finish, [] {})();
  if (state_->atomic) state_->atomic->flush();
}

void OutputFile::place() {
  flush();
  if (state_->atomic) state_->atomic->place();
}

void OutputFile::commit() {
  flush();
  if (state_->atomic) state_->atomic->commit();
}

bool OutputFile::is_terminal() const { return isatty(state_->file().descriptor()) != 0; }

}  // namespace hashcut
