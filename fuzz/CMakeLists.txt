# Built by fuzz/run alone. In other builds it only tells clang-tidy and editors how these files are compiled.
file(GLOB fuzz_sources CONFIGURE_DEPENDS *.cpp)
add_executable(carom_fuzz EXCLUDE_FROM_ALL ${fuzz_sources})
target_include_directories(carom_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(carom_fuzz PRIVATE carom carom_dependencies ZLIB::ZLIB)
target_link_options(carom_fuzz PRIVATE -fsanitize=fuzzer)
carom_unite_by_folder(carom_fuzz)
