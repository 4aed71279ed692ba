add_executable(kernel-latency-probe)
target_link_libraries(kernel-latency-probe PRIVATE benchgate_kernels)
add_dependencies(kernel-suite kernel-latency-probe)

if(BENCHGATE_BACKEND STREQUAL "host")
  benchgate_kernel_sources(kernel-latency-probe main.cpp compile_host.cpp)
  target_compile_definitions(kernel-latency-probe PRIVATE "HOST_COMPILER=\"${CMAKE_CXX_COMPILER}\"")
else()
  benchgate_kernel_sources(kernel-latency-probe main.cpp compile.cu)
endif()

if(BENCHGATE_BACKEND STREQUAL "cuda")
  target_link_libraries(kernel-latency-probe PRIVATE CUDA::nvrtc)
elseif(BENCHGATE_BACKEND STREQUAL "hip")
  # Older releases have hipRTC inside the runtime's library.
  find_library(BENCHGATE_HIPRTC_LIBRARY NAMES hiprtc amdhip64 HINTS "${rocm_root}/lib" REQUIRED)
  target_link_libraries(kernel-latency-probe PRIVATE "${BENCHGATE_HIPRTC_LIBRARY}")
endif()
