# add_module([LAYER/]NAME [PROGRAM name] [USES module...] [LINKS library...]) builds the sources in that folder, as
# the library module_NAME or as a program. It may include only the modules after USES, and the build checks that.
# Those must have been added already, so there is no circle, and none may be of a later layer in the list `layers`.
function(add_module folder)
  cmake_parse_arguments(PARSE_ARGV 1 module "" PROGRAM "USES;LINKS")
  get_filename_component(name "${folder}" NAME)
  get_filename_component(layer "${folder}" DIRECTORY)
  list(FIND layers "${layer}" height)
  foreach(used IN LISTS module_USES)
    if(NOT TARGET module_${used})
      message(FATAL_ERROR "${folder} uses ${used}, which must be added before it.")
    endif()
    get_target_property(used_height module_${used} LAYER_HEIGHT)
    if(layer AND used_height GREATER height)
      message(FATAL_ERROR "${folder} uses ${used}, which belongs to a later layer.")
    endif()
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  file(GLOB headers CONFIGURE_DEPENDS "${folder}/*.hpp")

  set(checker "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckIncludes.cmake")
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${name}.includes-checked")
  list(JOIN module_USES "," allowed)
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/${folder}" "-DUSES=${allowed}" -P "${checker}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS ${sources} ${headers} "${checker}" "${CMAKE_CURRENT_LIST_FILE}"
    COMMENT "Checking what ${name} includes" VERBATIM)

  if(module_PROGRAM)
    set(target ${module_PROGRAM})
    add_executable(${target} ${sources} "${stamp}")
  else()
    set(target module_${name})
    add_library(${target} STATIC ${sources} "${stamp}")
  endif()
  set_target_properties(${target} PROPERTIES LAYER_HEIGHT ${height})
  list(TRANSFORM module_USES PREPEND module_)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_compile_definitions(${target} PUBLIC BENCHGATE_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${target} PUBLIC ${module_USES} ${module_LINKS})
endfunction()

macro(compile_quickly)
  # A unity build parses the libraries' headers once per module.
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
  endif()
  # -O3 makes their templates much slower to compile, and the tools no quicker.
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
  # GCC 12 reports overlaps and overruns that cannot happen in std::string's own code.
  add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>")
endmacro()
