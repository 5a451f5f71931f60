# hashcut::hashcut, the library for other programs. It is shared, so that they need none of its dependencies' headers.

# The documented headers. They and what they include are public; no other header can be reached or is installed.
set(pending
  jobs/bloom.h jobs/count.h jobs/distinct.h jobs/filter.h jobs/intersect.h jobs/split.h jobs/version.h
  sets/bitset.h sets/bloom_filter.h sets/two_bit_bitmap.h)

set(hashcut_public_headers "")
set(public_include ${PROJECT_BINARY_DIR}/include/public)
file(REMOVE_RECURSE ${public_include})
while(pending)
  list(POP_FRONT pending header)
  if(header IN_LIST hashcut_public_headers)
    continue()
  endif()
  list(APPEND hashcut_public_headers ${header})
  string(REGEX REPLACE "^core/jobs/" "jobs/" source core/${header})
  # A copy keeps its source's time, so configuring again rebuilds nothing.
  cmake_path(GET header PARENT_PATH layer)
  file(COPY ${PROJECT_SOURCE_DIR}/${source} DESTINATION ${public_include}/hashcut/${layer})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(STRINGS ${PROJECT_SOURCE_DIR}/${source} included REGEX "^#include <hashcut/")
  list(TRANSFORM included REPLACE "^#include <hashcut/([^>]+)>.*" "\\1")
  list(APPEND pending ${included})
endwhile()

get_property(layers GLOBAL PROPERTY hashcut_layers)
add_library(hashcut_library SHARED)
add_library(hashcut::hashcut ALIAS hashcut_library)
target_link_libraries(hashcut_library PRIVATE ${layers})
target_include_directories(hashcut_library INTERFACE $<BUILD_INTERFACE:${public_include}>)
target_compile_features(hashcut_library INTERFACE cxx_std_20)
# Until 1.0, each minor version may change the interface.
set_target_properties(hashcut_library PROPERTIES OUTPUT_NAME hashcut EXPORT_NAME hashcut
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
