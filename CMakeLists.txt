cmake_minimum_required(VERSION 3.22)
project(benchgate VERSION 0.1.0 LANGUAGES CXX)

option(BENCHGATE_TOOLS "Build benchgate and benchgate-server" ON)
option(BENCHGATE_TESTS "Build the tests" OFF)
option(BENCHGATE_WERROR "Treat warnings as errors" OFF)

include(cmake/Defaults.cmake)
include(cmake/Backend.cmake)

if(BENCHGATE_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()

if(BENCHGATE_TOOLS)
  add_subdirectory(src)
  add_subdirectory(service)
endif()

if(NOT BENCHGATE_BACKEND STREQUAL "none")
  add_subdirectory(kernels)
  add_subdirectory(benchmarks)
  if(BENCHGATE_TESTS)
    add_subdirectory(tests/kernels)
  endif()
endif()

if(BENCHGATE_TOOLS AND BENCHGATE_TESTS)
  add_subdirectory(tests)
endif()
