# hashcut_layer(NAME FOLDER [USES layer...] [LIBRARIES target...])
#
# Compiles FOLDER as the object library hashcut_NAME. Its headers are reachable as <hashcut/NAME/...> only from the
# layers that use it, so an include that points the wrong way does not compile.
function(hashcut_layer name folder)
  cmake_parse_arguments(PARSE_ARGV 2 layer "" "" "USES;LIBRARIES")
  set(headers ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${headers}/hashcut)
  file(CREATE_LINK ${folder} ${headers}/hashcut/${name} SYMBOLIC)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(TRANSFORM layer_USES PREPEND hashcut_)

  add_library(hashcut_${name} OBJECT ${sources})
  set_target_properties(hashcut_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(hashcut_${name} PRIVATE -fno-semantic-interposition)
  target_include_directories(hashcut_${name} PUBLIC ${headers})
  target_link_libraries(hashcut_${name} PUBLIC ${layer_USES} ${layer_LIBRARIES})
  set_property(GLOBAL APPEND PROPERTY hashcut_layers hashcut_${name})
endfunction()
