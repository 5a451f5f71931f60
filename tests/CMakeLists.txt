find_package(GTest REQUIRED)
include(GoogleTest)

string(COMPARE NOTEQUAL "${HASHCUT_SANITIZE}" "" sanitized)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(hashcut_test_support OBJECT ${support_sources})
target_link_libraries(hashcut_test_support PUBLIC hashcut_engine)
target_compile_options(hashcut_test_support PRIVATE -O1)
target_precompile_headers(hashcut_test_support PRIVATE ${usual_headers})
target_compile_definitions(hashcut_test_support PUBLIC
  HASHCUT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  HASHCUT_BINARY_DIR="${PROJECT_BINARY_DIR}"
  HASHCUT_SANITIZED=${sanitized})

# Tests are not optimised, which makes them compile several times faster. Loops over much data belong in support/.
file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(hashcut_tests ${test_sources})
target_link_libraries(hashcut_tests PRIVATE hashcut_test_support GTest::gmock GTest::gtest_main
  $<TARGET_NAME_IF_EXISTS:hashcut_generate>)
target_compile_options(hashcut_tests PRIVATE -O0)
target_precompile_headers(hashcut_tests PRIVATE <gtest/gtest.h> <gmock/gmock.h> <random> ${usual_headers})
if(TARGET hashcut_program)
  add_dependencies(hashcut_tests hashcut_program)
endif()
gtest_discover_tests(hashcut_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

# tools/fuzz builds this one, with clang.
add_executable(hashcut_fuzzer EXCLUDE_FROM_ALL fuzz/fuzzer.cpp)
target_link_libraries(hashcut_fuzzer PRIVATE hashcut_test_support)
target_link_options(hashcut_fuzzer PRIVATE -fsanitize=fuzzer)
