cmake_minimum_required(VERSION 3.22)
project(carom VERSION 0.1.0 DESCRIPTION "A collision engine with hard and soft contacts" LANGUAGES CXX)

option(CAROM_TESTS "Build the tests" OFF)
option(CAROM_PYTHON "Build the Python package, in python/ of the build folder; needs pybind11" OFF)
option(CAROM_LAB "Build the browser lab into the program; needs emscripten and npm" OFF)
option(CAROM_MPI "Let the program divide a run among MPI ranks, if MPI is found" ON)
option(CAROM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CAROM_STRICT "Treat warnings as errors" OFF)
option(CAROM_UNITY "Compile each folder as one unit, which is quicker from cold" ON)
option(CAROM_CLI "Build the program" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_INSTALL "Make the rules for installing, and for the Debian package" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

# Exact sums do not survive fast math, which a parent project or a packager may have asked for.
add_compile_options(-fno-fast-math)

# Fused multiply-adds would make the last bits depend on the machine.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wno-unknown-pragmas
                    -Wno-missing-field-initializers $<$<BOOL:${CAROM_STRICT}>:-Werror>)
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)  # GCC 12 warns falsely about std::string
# GCC copies structs of wide vectors 16 bytes at a time, and a load of the whole then stalls: a third of a kernel's time.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag("-mmove-max=512 -mstore-max=512" CAROM_HAS_WIDE_MOVES)
if(CAROM_HAS_WIDE_MOVES)
  add_compile_options(-mmove-max=512 -mstore-max=512)
endif()
if(CAROM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  # These guard every pointer, at more cost than all the rest, and what they would find ends in ASan's report anyway.
  add_compile_options(-fno-sanitize=null,alignment,vptr,pointer-overflow,object-size)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/Dependencies.cmake)
include(cmake/EmbedScenes.cmake)
include(cmake/Unity.cmake)

# The core opens no file and prints nothing, so it also runs in a browser.
set(core_folders math base geometry scene world setup hard soft simulation lesson)
list(TRANSFORM core_folders REPLACE .+ src/\\0/*.cpp OUTPUT_VARIABLE core_patterns)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ${core_patterns})
file(GLOB_RECURSE lab_sources CONFIGURE_DEPENDS web/engine/*.cpp)
if(EMSCRIPTEN)
  include(cmake/WebAssembly.cmake)
  return()
endif()

add_library(carom_core STATIC ${core_sources})
target_compile_features(carom_core PUBLIC cxx_std_20)
target_include_directories(carom_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           PRIVATE src ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(carom_core PRIVATE $<BUILD_INTERFACE:carom_dependencies>)
carom_unite_by_folder(carom_core)

file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS src/io/*.cpp)
add_library(carom STATIC ${io_sources})
add_library(carom::carom ALIAS carom)
target_include_directories(carom PRIVATE src)
target_link_libraries(carom PUBLIC carom_core PRIVATE $<BUILD_INTERFACE:carom_dependencies> ZLIB::ZLIB GIF::GIF
                                                      tinyobjloader::tinyobjloader
                                                      $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
carom_unite_by_folder(carom)
# The same objects serve the program and the Python module. Hidden names keep their calls direct.
set_target_properties(carom_core carom PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                                  VISIBILITY_INLINES_HIDDEN ON)

if(CAROM_CLI OR CAROM_LAB OR CAROM_PYTHON OR CAROM_TESTS)
  include(cmake/Program.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(fuzz)
endif()

if(CAROM_INSTALL)
  include(cmake/Install.cmake)
endif()
if(CAROM_PYTHON)
  include(cmake/Python.cmake)
endif()

if(CAROM_TESTS)
  # Never built here. It tells clang-tidy and editors how the lab's C++ is compiled.
  add_library(carom_lab_sources OBJECT EXCLUDE_FROM_ALL ${lab_sources})
  target_include_directories(carom_lab_sources PRIVATE src)
  target_link_libraries(carom_lab_sources PRIVATE carom_core)
  carom_unite_by_folder(carom_lab_sources)
  enable_testing()
  add_subdirectory(tests)
endif()
