# Chooses the kernel suite's back end, and says how GPU sources are compiled for it.

set(BENCHGATE_BACKEND "" CACHE STRING
    "The kernel suite's back end: cuda, hip, host or none. Empty: the GPU that is present, else host")
set_property(CACHE BENCHGATE_BACKEND PROPERTY STRINGS "" cuda hip host none)
if(NOT BENCHGATE_BACKEND MATCHES "^(cuda|hip|host|none)?$")
  message(FATAL_ERROR "BENCHGATE_BACKEND is '${BENCHGATE_BACKEND}'; it must be cuda, hip, host or none.")
endif()

find_program(BENCHGATE_NVCC nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
find_program(BENCHGATE_HIPCC hipcc HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES bin)

execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                OUTPUT_VARIABLE nvidia_architectures ERROR_QUIET)
string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" nvidia_architectures "${nvidia_architectures}")
string(REGEX REPLACE "[.\n]" "" nvidia_architectures "${nvidia_architectures}")
list(REMOVE_DUPLICATES nvidia_architectures)

if(BENCHGATE_BACKEND STREQUAL "")
  if(nvidia_architectures AND (BENCHGATE_NVCC OR CMAKE_CUDA_COMPILER))
    set(BENCHGATE_BACKEND cuda)
  elseif(EXISTS /dev/kfd AND BENCHGATE_HIPCC)
    set(BENCHGATE_BACKEND hip)
  else()
    set(BENCHGATE_BACKEND host)
    if(nvidia_architectures OR EXISTS /dev/kfd)
      message(WARNING "There is a GPU, but no nvcc or hipcc for it: the kernel suite will run on the host.")
    endif()
  endif()
endif()
message(STATUS "Kernel suite back end: ${BENCHGATE_BACKEND}")
file(WRITE "${PROJECT_BINARY_DIR}/backend.txt" "${BENCHGATE_BACKEND}\n")  # For scripts.

if(BENCHGATE_BACKEND STREQUAL "cuda")
  if(BENCHGATE_NVCC AND NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER "${BENCHGATE_NVCC}")
  endif()
  if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    if(NOT nvidia_architectures)
      set(nvidia_architectures 90)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES "${nvidia_architectures}" CACHE STRING "The NVIDIA GPUs to compile for")
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  set(CMAKE_CUDA_STANDARD 17)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
  if(BENCHGATE_WERROR)
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings;-Xcompiler=-Werror>")
  endif()
elseif(BENCHGATE_BACKEND STREQUAL "hip")
  if(NOT BENCHGATE_HIPCC)
    message(FATAL_ERROR "BENCHGATE_BACKEND=hip needs hipcc. Put it on PATH, or set ROCM_PATH.")
  endif()
  set(CMAKE_HIP_ARCHITECTURES "" CACHE STRING "The AMD GPUs to compile for. Empty: those that hipcc finds")
  get_filename_component(rocm_root "${BENCHGATE_HIPCC}/../.." ABSOLUTE)
  find_library(BENCHGATE_HIP_LIBRARY amdhip64 HINTS "${rocm_root}/lib" REQUIRED)
endif()

# Debian's ROCm layout breaks enable_language(HIP). Calling hipcc directly works everywhere, and leaves
# the rest of the project to the ordinary C++ compiler.
function(benchgate_compile_with_hipcc target source)
  get_filename_component(source "${source}" ABSOLUTE)
  file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${source}")
  string(MAKE_C_IDENTIFIER "${name}" stem)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${target}_${stem}.o")
  list(TRANSFORM CMAKE_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE architectures)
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
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
endfunction()

# A loop's speed on a CPU depends on its address. With each function on a page of its own, an edit to one
# host kernel cannot move another's loops and be blamed for it.
function(benchgate_pin_code_placement target)
  if(BENCHGATE_BACKEND STREQUAL "host")
    target_compile_options(${target} PRIVATE -falign-functions=4096 -falign-loops=64)
  endif()
endfunction()
