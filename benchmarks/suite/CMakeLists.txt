# Each file registers its own benchmarks.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
add_executable(kernel-suite)
benchgate_kernel_sources(kernel-suite ${sources})
benchgate_pin_code_placement(kernel-suite)
target_link_libraries(kernel-suite PRIVATE benchgate_kernels benchgate::harness)
