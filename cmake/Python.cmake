# The Python package, ready to import from python/ in the build folder. setup.py makes a wheel of the same target.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
set(PYBIND11_NOPYTHON ON)  # only its headers are wanted
find_package(pybind11 2.10 CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/carom)
file(GLOB binding_sources CONFIGURE_DEPENDS python/bindings/*.cpp)
Python_add_library(carom_python MODULE WITH_SOABI ${binding_sources})
# pybind11's headers are most of the time that it takes to compile, so they are read once.
set_target_properties(carom_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} UNITY_BUILD ON
                                              UNITY_BUILD_BATCH_SIZE 0 CXX_VISIBILITY_PRESET hidden)
target_compile_options(carom_python PRIVATE -O1)
target_compile_definitions(carom_python PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
target_include_directories(carom_python PRIVATE src)
target_link_libraries(carom_python PRIVATE carom carom_dependencies pybind11::headers)
add_dependencies(carom_python carom_cli)

file(MAKE_DIRECTORY ${package})
file(GLOB package_files CONFIGURE_DEPENDS python/carom/*.py python/carom/*.pyi python/carom/py.typed)
foreach(file ${package_files} ${PROJECT_BINARY_DIR}/carom)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
