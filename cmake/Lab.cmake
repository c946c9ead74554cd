# The lab's page: the core compiled to WebAssembly, bundled with web/ into one HTML file, and embedded in the program.
find_program(EMCMAKE emcmake)
find_program(NPM npm)
if(NOT EMCMAKE OR NOT NPM)
  message(WARNING "CAROM_LAB is turned off, since emscripten or npm is missing.")
  set_property(CACHE CAROM_LAB PROPERTY VALUE OFF)
  set(CAROM_LAB OFF)
  return()
endif()

set(web ${PROJECT_SOURCE_DIR}/web)
set(wasm_build ${PROJECT_BINARY_DIR}/wasm)
set(lab_engine ${wasm_build}/carom-engine.js ${wasm_build}/carom-engine.wasm)
set(lab_page ${PROJECT_BINARY_DIR}/lab/index.html)
set(with_node_path ${CMAKE_COMMAND} -E env NODE_PATH=/usr/share/nodejs)

include(ExternalProject)
ExternalProject_Add(
  carom_wasm
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  BINARY_DIR ${wasm_build}
  CONFIGURE_COMMAND ${with_node_path} ${EMCMAKE} ${CMAKE_COMMAND} -S <SOURCE_DIR> -B <BINARY_DIR> -G ${CMAKE_GENERATOR}
                    -DCAROM_STRICT=${CAROM_STRICT}
  BUILD_COMMAND ${with_node_path} ${CMAKE_COMMAND} --build <BINARY_DIR>
  BUILD_ALWAYS ON
  BUILD_BYPRODUCTS ${lab_engine}
  INSTALL_COMMAND "")

add_custom_command(
  OUTPUT ${web}/node_modules/.package-lock.json
  COMMAND ${NPM} ci --ignore-scripts
  DEPENDS ${web}/package-lock.json
  WORKING_DIRECTORY ${web})

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${web}/src/*)
add_custom_command(
  OUTPUT ${lab_page}
  COMMAND ${CMAKE_COMMAND} -E env CAROM_BUILD=${PROJECT_BINARY_DIR} ${NPM} run build
  DEPENDS carom_wasm ${lab_engine} ${page_sources} ${web}/index.html ${web}/vite.config.js
          ${web}/embed-engine.js ${web}/pack-script.js ${web}/node_modules/.package-lock.json
  WORKING_DIRECTORY ${web})

target_sources(carom_cli PRIVATE ${lab_page})
set_source_files_properties(cli/commands/lab_page.cpp PROPERTIES OBJECT_DEPENDS ${lab_page}
                            COMPILE_DEFINITIONS CAROM_LAB_PAGE="${lab_page}")
