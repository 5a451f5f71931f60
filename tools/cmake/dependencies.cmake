# Every library comes from the system's packages; tools/packages.txt lists Debian's names for them.
find_package(Boost 1.74 REQUIRED COMPONENTS iostreams)
find_package(TBB 2021 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(simdjson 3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy>=1.0.3)
# Highway builds for the later AVX-512 CPUs, which can compress bytes, only when asked.
target_compile_definitions(PkgConfig::highway INTERFACE HWY_WANT_AVX3_DL)
pkg_check_modules(highway_sort REQUIRED IMPORTED_TARGET libhwy-contrib)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libisal libzstd liblzma)
