find_package(nlohmann_json REQUIRED)

function(add_kernel_test_program target)
  add_executable(${target})
  benchgate_kernel_sources(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE benchgate_kernels benchgate::harness GTest::gtest_main)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp *.cu)
add_kernel_test_program(kernel-tests ${sources})
gtest_discover_tests(kernel-tests TEST_PREFIX kernels. DISCOVERY_MODE PRE_TEST)

# These need 35 GB of device memory, so ctest leaves them to ci/gpu-check.
add_kernel_test_program(kernel-large-tests large/large_test.cpp)

add_executable(harness-fixture)
benchgate_kernel_sources(harness-fixture harness/fixture.cpp)
target_link_libraries(harness-fixture PRIVATE benchgate::harness)

add_kernel_test_program(harness-tests harness/command_line_test.cpp harness/suite_test.cpp harness/timer_test.cpp)
target_link_libraries(harness-tests PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(harness-tests PRIVATE "AMDGPU_NAMES=\"${CMAKE_CURRENT_SOURCE_DIR}/harness/amdgpu-names.txt\"")
add_dependencies(harness-tests harness-fixture kernel-suite)
gtest_discover_tests(harness-tests TEST_PREFIX harness. DISCOVERY_MODE PRE_TEST)

if(BENCHGATE_BACKEND STREQUAL "cuda")
  set(toolkit "-DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER}" "-DCMAKE_CUDA_ARCHITECTURES=${CMAKE_CUDA_ARCHITECTURES}")
elseif(BENCHGATE_BACKEND STREQUAL "hip")
  set(toolkit -DBENCHGATE_BACKEND=hip "-DCMAKE_HIP_ARCHITECTURES=${CMAKE_HIP_ARCHITECTURES}")
else()
  set(toolkit -DBENCHGATE_BACKEND=host)
endif()
add_test(NAME harness.installed
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install-test" "${PROJECT_BINARY_DIR}" ${BENCHGATE_BACKEND} ${toolkit}
                 "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}"
                 "-Dbenchmark_DIR=${benchmark_DIR}")
set_tests_properties(harness.installed PROPERTIES SKIP_REGULAR_EXPRESSION "no usable GPU")

if(BENCHGATE_BACKEND STREQUAL "host")
  add_test(NAME kernels.scratch_repository
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/scratch-repository-test" "${PROJECT_SOURCE_DIR}")
endif()
