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
  target_compile_options(carom_dependencies INTERFACE -msimd128 -fwasm-exceptions)
  target_link_options(carom_dependencies INTERFACE -fwasm-exceptions)
  return()
endif()

# An installed Carom needs the linked packages too. The others are headers alone.
set(carom_linked_packages fmt tomlplusplus hwy OpenMP ZLIB GIF tinyobjloader)
foreach(package ${carom_linked_packages} FastFloat nlohmann_json)
  find_package(${package} REQUIRED)
endforeach()
set(carom_core_libraries fmt::fmt tomlplusplus::tomlplusplus hwy::hwy OpenMP::OpenMP_CXX)
target_link_libraries(carom_dependencies INTERFACE ${carom_core_libraries} FastFloat::fast_float)
# The kernels need a lane count that is known when they are compiled. Processors that stop at SSSE3 take scalar code.
target_compile_definitions(carom_dependencies
                           INTERFACE "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3)")
