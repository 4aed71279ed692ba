# A user's project, built against the installed harness.
cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX)

find_package(benchgate REQUIRED)
if(benchgate_BACKEND STREQUAL "cuda")
  enable_language(CUDA)
  set_source_files_properties(negate.cpp PROPERTIES LANGUAGE CUDA)
endif()

add_executable(negate negate.cpp)
target_link_libraries(negate PRIVATE benchgate::harness)
