set(usual_headers ${CMAKE_CURRENT_LIST_DIR}/usual_headers.h)

# hashcut_layer(FOLDER [USES layer...] [LIBRARIES target...])
#
# Compiles FOLDER as the object library hashcut_NAME, where NAME is the folder's own. It may include the headers of the
# layers that it uses, and of those that they use; the test Layers.NAME fails on any other.
function(hashcut_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES")
  cmake_path(GET folder FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  list(TRANSFORM layer_USES PREPEND hashcut_)

  add_library(hashcut_${name} OBJECT ${sources})
  target_compile_options(hashcut_${name} PRIVATE -fno-semantic-interposition -pthread)
  if(layer_USES AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(hashcut_${name} REUSE_FROM hashcut_base)
  else()
    target_precompile_headers(hashcut_${name} PRIVATE ${usual_headers})
  endif()
  target_include_directories(hashcut_${name} PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(hashcut_${name} PUBLIC ${layer_USES} ${layer_LIBRARIES})
  set_property(GLOBAL APPEND PROPERTY hashcut_layers hashcut_${name})

  set(visible ${name})
  foreach(used IN LISTS layer_USES)
    get_target_property(below ${used} visible_layers)
    list(APPEND visible ${below})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set_target_properties(hashcut_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON visible_layers "${visible}")
  list(JOIN visible | allowed)
  add_test(NAME Layers.${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND sh -c "grep -rnP '^#include \"(?!(core/)?(${allowed})/)' ${folder}; test $? = 1")
endfunction()
