# carom_cli: the command line, which is built as `carom`.
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(terminal_and_server REQUIRED IMPORTED_TARGET libedit cpp-httplib)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(carom_cli ${cli_sources})
set_target_properties(carom_cli PROPERTIES OUTPUT_NAME carom)
target_include_directories(carom_cli PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(carom_cli PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
target_link_libraries(carom_cli PRIVATE carom carom_dependencies CLI11::CLI11 PkgConfig::terminal_and_server Threads::Threads)
carom_unite_by_folder(carom_cli)

if(CAROM_LAB)
  include(cmake/Lab.cmake)
endif()
if(NOT CAROM_LAB)
  message(STATUS "Carom will have no lab. -DCAROM_LAB=ON adds it, and needs emscripten and npm.")
endif()

if(CAROM_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(CAROM_MPI AND MPI_FOUND)
  # One file alone knows MPI, so the others compile alike with it and without.
  list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE mpi_includes)
  set_source_files_properties(cli/parallel/mpi.cpp PROPERTIES COMPILE_OPTIONS "${mpi_includes}"
                              COMPILE_DEFINITIONS "CAROM_MPI;OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX")
  target_link_libraries(carom_cli PRIVATE ${MPI_CXX_LIBRARIES})
else()
  message(STATUS "Carom will have no MPI, so it runs on one machine. That needs CAROM_MPI, and libopenmpi-dev or the like.")
endif()
