# carom_dependencies: what the core is compiled against.
add_library(carom_dependencies INTERFACE)

if(EMSCRIPTEN)
  # The system's libraries are used as headers alone. /usr/include itself would hide emscripten's C library, so each
  # is linked into a folder of its own.
  set(linked ${PROJECT_BINARY_DIR}/system-headers)
  file(MAKE_DIRECTORY ${linked})
  foreach(header fmt/core.h toml++/toml.h fast_float/fast_float.h hwy/highway.h nlohmann/json.hpp)
    get_filename_component(library ${header} DIRECTORY)
    find_path(parent ${header} PATHS /usr/include /usr/local/include NO_CACHE NO_CMAKE_FIND_ROOT_PATH REQUIRED)
    file(CREATE_LINK ${parent}/${library} ${linked}/${library} SYMBOLIC)
    unset(parent)
  endforeach()
  target_include_directories(carom_dependencies SYSTEM INTERFACE ${linked})
  target_compile_definitions(carom_dependencies INTERFACE FMT_HEADER_ONLY HWY_COMPILE_ONLY_EMU128)
  # WebAssembly's own exceptions spare each call a detour through JavaScript, which -fexceptions would add.
  target_compile_options(carom_dependencies INTERFACE -msimd128 -fwasm-exceptions -O2)
  target_link_options(carom_dependencies INTERFACE -fwasm-exceptions)
  return()
endif()

foreach(package fmt tomlplusplus FastFloat hwy OpenMP ZLIB GIF nlohmann_json CLI11 PkgConfig)
  find_package(${package} REQUIRED)
endforeach()
pkg_check_modules(terminal_and_server REQUIRED IMPORTED_TARGET libedit cpp-httplib)
target_link_libraries(carom_dependencies INTERFACE fmt::fmt tomlplusplus::tomlplusplus FastFloat::fast_float hwy::hwy
                                                   OpenMP::OpenMP_CXX)
# The kernels need a lane count that is known when they are compiled. Processors that stop at SSSE3 take scalar code.
target_compile_definitions(carom_dependencies
                           INTERFACE "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3)")
