hashcut_layer(jobs USES reconcile filter_file)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS HASHCUT_VERSION="${PROJECT_VERSION}")
get_property(layers GLOBAL PROPERTY hashcut_layers)

# For the program and the tests: every layer, internal headers included.
add_library(hashcut_engine STATIC)
target_link_libraries(hashcut_engine PUBLIC ${layers})
