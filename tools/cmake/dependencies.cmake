# Every library comes from a package; tools/packages.txt lists Debian's and conda-forge's names for them.
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS iostreams)
find_package(TBB 2021 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(simdjson REQUIRED)  # 3 or later; asked for a version, its package accepts only that minor one
find_package(PkgConfig REQUIRED)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy>=1.0.3)
# Highway builds for the later AVX-512 CPUs, which can compress bytes, only when asked.
target_compile_definitions(PkgConfig::highway INTERFACE HWY_WANT_AVX3_DL)
pkg_check_modules(highway_sort REQUIRED IMPORTED_TARGET libhwy-contrib)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libisal libzstd liblzma)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
find_package(BZip2 REQUIRED)
pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive>=3.4)

# The shared libarchive loads libxml2 and ICU at every start. Of the static one, only the tar and zip readers are linked.
find_library(static_archive libarchive.a HINTS ${archive_LIBDIR} NO_DEFAULT_PATH)
if(static_archive)
  list(FILTER archive_STATIC_LIBRARIES INCLUDE REGEX "^(z|bz2|lzma|zstd|nettle|crypto)$")
  set_target_properties(PkgConfig::archive PROPERTIES
    INTERFACE_LINK_LIBRARIES "${static_archive};${archive_STATIC_LIBRARIES}"
    INTERFACE_LINK_DIRECTORIES "${archive_LIBRARY_DIRS}"
    INTERFACE_LINK_OPTIONS LINKER:--exclude-libs,libarchive.a)
endif()

# conda-forge has cctz only as a part of Abseil.
include(CheckIncludeFileCXX)
add_library(hashcut_cctz INTERFACE)
find_library(cctz_library cctz)
check_include_file_cxx(cctz/time_zone.h has_cctz)  # the compiler of conda-forge does not see the system's
if(cctz_library AND has_cctz)
  target_link_libraries(hashcut_cctz INTERFACE ${cctz_library})
else()
  pkg_check_modules(abseil_zones REQUIRED IMPORTED_TARGET absl_time_zone absl_civil_time)
  target_link_libraries(hashcut_cctz INTERFACE PkgConfig::abseil_zones)
  target_compile_definitions(hashcut_cctz INTERFACE HASHCUT_CCTZ_IN_ABSEIL)
endif()

# Where GNU libiconv is installed, its header hides glibc's.
find_library(iconv_library iconv)
if(iconv_library)
  target_link_libraries(PkgConfig::codecs INTERFACE ${iconv_library})
endif()
