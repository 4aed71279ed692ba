# One kernel, timed by benchgate's harness: on an NVIDIA GPU if there is one, and else on the host.
cmake_minimum_required(VERSION 3.22)
project(negate LANGUAGES CXX)

execute_process(COMMAND nvidia-smi RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
if(CMAKE_CUDA_COMPILER OR (NOT no_gpu AND NOT BENCHGATE_BACKEND STREQUAL "host"))
  enable_language(CUDA)
  set_source_files_properties(negate.cpp PROPERTIES LANGUAGE CUDA)
endif()

# After enable_language, since the harness follows the project's languages.
find_package(benchgate REQUIRED)

add_executable(negate negate.cpp)
target_link_libraries(negate PRIVATE benchgate::harness)
