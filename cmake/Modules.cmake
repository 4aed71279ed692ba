# add_module(NAME [USES target...]) makes the library benchgate_NAME from the sources in the folder NAME.
# A folder is a module, and the list after USES is all that it may depend on.
function(add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" USES)
  file(GLOB sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_library(benchgate_${name} STATIC ${sources})
  target_compile_features(benchgate_${name} PUBLIC cxx_std_20)
  target_include_directories(benchgate_${name} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_compile_definitions(benchgate_${name} PUBLIC BENCHGATE_VERSION="${PROJECT_VERSION}")
  target_link_libraries(benchgate_${name} PUBLIC ${module_USES})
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
