# carom-engine: the core and the lab's C++, compiled by emscripten.
set(fast_sources ${core_sources} ${lab_sources})
set(text_sources ${fast_sources})
# Code that handles text is most of the engine's size and little of its time.
set(text_folders "src/scene|src/lesson|src/simulation/(console|stages)|web/engine/(building|lesson|seeing)")
set(text_files "base/text|web/engine/(collisions|journal|lab|messages|thrusters|drawing/(belts|scenery))")
set(handles_text "/((${text_folders})/.*|${text_files})\\.cpp$")
list(FILTER text_sources INCLUDE REGEX ${handles_text})
list(FILTER fast_sources EXCLUDE REGEX ${handles_text})

add_library(carom_text OBJECT ${text_sources})
add_executable(carom-engine ${fast_sources})
target_link_libraries(carom-engine PRIVATE carom_text)
target_compile_options(carom_text PRIVATE -Oz)
target_compile_options(carom-engine PRIVATE -O2)
foreach(target carom_text carom-engine)
  target_include_directories(${target} PRIVATE include src ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(${target} PRIVATE carom_dependencies)
  carom_unite_by_folder(${target})
endforeach()
target_link_options(carom-engine PRIVATE --bind -sMODULARIZE -sEXPORT_NAME=createEngine -sENVIRONMENT=worker
                    -sALLOW_MEMORY_GROWTH -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0)
