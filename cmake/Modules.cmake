# add_module(NAME [PROGRAM name] [USES module...] [LINKS library...]) builds the sources in the folder NAME, as the
# library module_NAME or as a program. It may include only the modules after USES, and the build checks that.
function(add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" PROGRAM "USES;LINKS")
  file(GLOB sources CONFIGURE_DEPENDS "${name}/*.cpp")
  file(GLOB headers CONFIGURE_DEPENDS "${name}/*.hpp")

  set(checker "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckIncludes.cmake")
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${name}.includes-checked")
  list(JOIN module_USES "," allowed)
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/${name}" "-DUSES=${allowed}" -P "${checker}"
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
