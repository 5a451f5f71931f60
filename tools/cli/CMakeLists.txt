file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
add_executable(hashcut_program ${sources})
set_target_properties(hashcut_program PROPERTIES OUTPUT_NAME hashcut RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(hashcut_program PRIVATE hashcut_engine)
