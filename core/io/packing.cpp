#include "core/io/packing.h"

#include <algorithm>
#include <charconv>

namespace hashcut {
namespace {

using namespace std::string_view_literals;
using enum Packing::Kind;

struct Signature {
  Packing packing;
  std::string_view magic;  // `?` is any byte. Where the usual magic number could start a line of text, more follows.
  std::string_view ending;
};

constexpr Signature signatures[] = {
    {{gzip, "gzip"}, "\x1f\x8b", ".gz"},
    {{zstd, "zstd"}, "\x28\xb5\x2f\xfd", ".zst"},
    {{zstd, "zstd"}, "?\x2a\x4d\x18"},  // pzstd starts with a skippable frame
    {{xz, "xz"}, "\xfd\x37zXZ\0"sv, ".xz"},
    {{lzma, "lzma"}, "]\0???\xff\xff\xff\xff\xff\xff\xff\xff"sv, ".lzma"},
    {{lzma, "lzma"}, "]\0\0???????\0\0\0"sv},
    {{bzip2, "bzip2"}, "BZh?1AY&SY", ".bz2"},
    {{bzip2, "bzip2"}, "BZh?\x17\x72\x45\x38\x50\x90"},
    {{lz4, "lz4"}, "\x04\x22\x4d\x18", ".lz4"},
    {{zip, "zip"}, "PK\x03\x04", ".zip"},
    {{zip, "zip"}, "PK\x05\x06"},
    {{foreign, "a part of a split zip file"}, "PK\x07\x08"},
    {{foreign, "a Parquet file"}, "PAR1\x15"},
    {{foreign, "an ORC file"}, "ORC?\x06"},
    {{foreign, "an Arrow file"}, "ARROW1\0\0"sv},
    {{foreign, "an Avro file"}, "Obj\x01"},
    {{foreign, "an SQLite database"}, "SQLite format 3\0"sv},
    {{foreign, "an Excel or other Office file"}, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"},
    {{foreign, "a pcap file"}, "\xd4\xc3\xb2\xa1"},
    {{foreign, "a pcap file"}, "\xa1\xb2\xc3\xd4"},
    {{foreign, "a pcap file"}, "\x4d\x3c\xb2\xa1"},
    {{foreign, "a pcap file"}, "\xa1\xb2\x3c\x4d"},
    {{foreign, "a pcapng file"}, "\n\r\r\n????\x4d\x3c\x2b\x1a"},
    {{foreign, "a pcapng file"}, "\n\r\r\n????\x1a\x2b\x3c\x4d"},
    {{foreign, "a systemd journal"}, "LPKSHHRH??\0\0"sv},
    {{foreign, "a Windows event log"}, "ElfFile\0"sv},
    {{foreign, "a 7z archive"}, "7z\xbc\xaf\x27\x1c"},
    {{foreign, "a rar archive"}, "Rar!\x1a\x07"},
    {{foreign, "a .Z file of compress"}, "\x1f\x9d"},
    {{foreign, "an lzip file"}, "LZIP\x01"},
    {{foreign, "an lzop file"}, "\x89LZO\0"sv},
    {{foreign, "a Snappy file"}, "\xff\x06\0\0sNaPpY"sv},
    {{foreign, "an lz4 file in the legacy format"}, "\x02\x21\x4c\x18"},
    {{foreign, "a hashcut filter file"}, "\x89HCBLOOM"},
};

bool agrees(std::string_view head, std::string_view magic) {
  const auto fits = [](char byte, char wanted) { return wanted == '?' || byte == wanted; };
  return std::ranges::equal(head.substr(0, magic.size()), magic.substr(0, head.size()), fits);
}

// The oldest form of tar has no magic number, but every form starts with a name and has a checksum.
bool is_tar(std::string_view head) {
  constexpr size_t checksum_at = 148, checksum_size = 8;
  if (head.size() < longest_signature) return head.find("\0ustar"sv) == 256;  // cut short
  unsigned sum = 0, stated = 0;
  for (size_t i = 0; i < longest_signature; ++i) {
    sum += i - checksum_at < checksum_size ? ' ' : static_cast<unsigned char>(head[i]);
  }
  const char* const end = head.data() + checksum_at + checksum_size;
  const char* digits = std::find_if(end - checksum_size, end, [](char byte) { return byte != ' '; });
  std::from_chars(digits, end, stated, 8);
  return stated == sum && head.substr(0, longest_signature).contains('\0');
}

bool may_start_tar(std::string_view head) {
  const std::string_view name = head.substr(0, 100);
  return head.size() < longest_signature && !name.contains('\n') &&
         name.find_first_not_of('\0', name.find('\0')) == std::string_view::npos;
}

}  // namespace

bool may_start_signature(std::string_view head) {
  return may_start_tar(head) || std::ranges::any_of(signatures, [&](const Signature& signature) {
           return head.size() < signature.magic.size() && agrees(head, signature.magic);
         });
}

Packing packing_by_content(std::string_view head) {
  for (const Signature& signature : signatures) {
    if (head.size() >= signature.magic.size() && agrees(head, signature.magic)) return signature.packing;
  }
  return is_tar(head) ? Packing{tar, "tar"} : Packing{};
}

Packing take_packing_from(std::string& name) {
  const auto take = [&](std::string_view ending) {
    const bool found = !ending.empty() && name.ends_with(ending);
    if (found) name.resize(name.size() - ending.size());
    return found;
  };
  if (take(".tgz")) name += ".tar.gz";
  for (const Signature& signature : signatures) {
    if (take(signature.ending)) return signature.packing;
  }
  return take(".tar") ? Packing{tar, "tar"} : Packing{};
}

}  // namespace hashcut
