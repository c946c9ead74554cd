find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS */*.cpp)
add_executable(carom_tests ${test_sources} ${PROJECT_SOURCE_DIR}/cli/parallel/sweep_pool.cpp)
target_include_directories(carom_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_compile_definitions(carom_tests PRIVATE CAROM_PROGRAM="$<TARGET_FILE:carom_cli>"
                                               CAROM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(carom_tests PRIVATE carom carom_dependencies GTest::gmock rapidcheck ZLIB::ZLIB
                                          nlohmann_json::nlohmann_json)
# The time goes into the library, so the tests' own code is compiled for a quick build.
target_compile_options(carom_tests PRIVATE $<IF:$<BOOL:${CAROM_SANITIZE}>,-O0,-O1>)
# Files are compiled in batches, where one's locals would seem to shadow another's constants.
target_compile_options(carom_tests PRIVATE -Wno-shadow)
set_target_properties(carom_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
add_dependencies(carom_tests carom_cli)
include(GoogleTest)
gtest_discover_tests(carom_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
