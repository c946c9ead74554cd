# Most of a file's time goes into the headers that it shares with its neighbours, so each top folder is compiled as one
# unit, and file-local names must differ within it. With CAROM_UNITY off, an edit compiles only what it touches.
function(carom_unite_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CAROM_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    # Highway compiles a kernel's file by including it once for each instruction set.
    file(STRINGS ${source} is_kernel REGEX "hwy/foreach_target.h")
    if(NOT is_kernel)
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
      string(REGEX MATCH "^(src/io/(import|output)|src/[a-z]+|[a-z]+)" folder ${path})
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
