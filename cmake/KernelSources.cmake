# How GPU sources are compiled for BENCHGATE_BACKEND. It is installed with the harness.

find_program(BENCHGATE_HIPCC hipcc HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES bin)

# Debian's ROCm layout breaks enable_language(HIP). Calling hipcc directly works everywhere, and leaves
# the rest of the project to the ordinary C++ compiler.
function(benchgate_compile_with_hipcc target source)
  get_filename_component(source "${source}" ABSOLUTE)
  file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
  string(MAKE_C_IDENTIFIER "${name}" stem)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${target}_${stem}.o")
  # The last two are how projects that use find_package(hip) say it.
  set(architectures "")
  foreach(variable CMAKE_HIP_ARCHITECTURES GPU_TARGETS AMDGPU_TARGETS)
    if(${variable} AND NOT architectures)
      list(TRANSFORM ${variable} PREPEND --offload-arch= OUTPUT_VARIABLE architectures)
    endif()
  endforeach()
  add_custom_command(
    OUTPUT "${object}"
    COMMAND "${BENCHGATE_HIPCC}" -std=c++17 -O3 -fPIC -Wall -Wextra $<$<BOOL:${BENCHGATE_WERROR}>:-Werror>
            ${architectures} -DBENCHGATE_BACKEND_HIP
            "-I$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,;-I>"
            -MD -MF "${object}.d" -c "${source}" -o "${object}"
    DEPENDS "${source}"
    DEPFILE "${object}.d"
    COMMENT "Building HIP object ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE "${object}")
endfunction()

# Adds sources to a target of the kernel suite. The host back end leaves out the .cu files.
function(benchgate_kernel_sources target)
  foreach(source IN LISTS ARGN)
    if(NOT source MATCHES "\\.cu$" OR BENCHGATE_BACKEND STREQUAL "cuda")
      target_sources(${target} PRIVATE "${source}")
    elseif(BENCHGATE_BACKEND STREQUAL "hip")
      benchgate_compile_with_hipcc(${target} "${source}")
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON LINKER_LANGUAGE CXX)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  target_include_directories(${target} PRIVATE "${root}")
endfunction()

# A loop's speed on a CPU depends on its address. With each function on a page of its own, an edit to one
# host kernel cannot move another's loops and be blamed for it.
function(benchgate_pin_code_placement target)
  if(BENCHGATE_BACKEND STREQUAL "host")
    target_compile_options(${target} PRIVATE -falign-functions=4096 -falign-loops=64)
  endif()
endfunction()
