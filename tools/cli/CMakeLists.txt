find_package(CLI11 2.1.2 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
add_executable(hashcut_program ${sources})
set_target_properties(hashcut_program PROPERTIES OUTPUT_NAME hashcut RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(hashcut_program PRIVATE hashcut_engine hashcut_generate CLI11::CLI11 nlohmann_json::nlohmann_json)
target_precompile_headers(hashcut_program PRIVATE ${usual_headers})
# No loop here is hot, and code that is resident counts against the budget.
target_compile_options(hashcut_program PRIVATE $<$<CONFIG:Release>:-Os>)
