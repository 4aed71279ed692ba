# Chooses the kernel suite's back end.

include("${CMAKE_CURRENT_LIST_DIR}/KernelSources.cmake")

set(BENCHGATE_BACKEND "" CACHE STRING
    "The kernel suite's back end: cuda, hip, host or none. Empty: the GPU that is present, else host")
set_property(CACHE BENCHGATE_BACKEND PROPERTY STRINGS "" cuda hip host none)
if(NOT BENCHGATE_BACKEND MATCHES "^(cuda|hip|host|none)?$")
  message(FATAL_ERROR "BENCHGATE_BACKEND is '${BENCHGATE_BACKEND}'; it must be cuda, hip, host or none.")
endif()

find_program(BENCHGATE_NVCC nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)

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
endif()
