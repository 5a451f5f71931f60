# hashcut::hashcut, the library for other programs. It is shared, so that they need none of its dependencies' headers.

get_property(layers GLOBAL PROPERTY hashcut_layers)
add_library(hashcut_library SHARED)
add_library(hashcut::hashcut ALIAS hashcut_library)
target_link_libraries(hashcut_library PRIVATE ${layers})
target_include_directories(hashcut_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(hashcut_library INTERFACE cxx_std_20)  # the public headers ask no more of their users
# Until 1.0, each minor version may change the interface.
set_target_properties(hashcut_library PROPERTIES OUTPUT_NAME hashcut EXPORT_NAME hashcut
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
