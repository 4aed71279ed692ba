include(GNUInstallDirs)

# The device: its memory, its stream and its identity. Installed with the harness, which needs it.
add_library(benchgate_device STATIC)
if(BENCHGATE_BACKEND STREQUAL "host")
  benchgate_kernel_sources(benchgate_device device/buffer.cpp device/device_host.cpp)
else()
  benchgate_kernel_sources(benchgate_device device/buffer.cpp device/device.cu)
endif()
benchgate_pin_code_placement(benchgate_device)
string(TOUPPER "${BENCHGATE_BACKEND}" backend)
target_compile_definitions(benchgate_device PUBLIC BENCHGATE_BACKEND_${backend})
target_compile_features(benchgate_device PUBLIC cxx_std_17)
target_include_directories(benchgate_device PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/device/include>")
if(BENCHGATE_BACKEND STREQUAL "cuda")
  target_link_libraries(benchgate_device PUBLIC CUDA::cudart_static)
elseif(BENCHGATE_BACKEND STREQUAL "hip")
  target_link_libraries(benchgate_device PUBLIC "${BENCHGATE_HIP_LIBRARY}")
endif()

# Every other folder is a family of kernels: NAME.hpp, NAME.cu and the reference NAME_host.cpp.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.cu */*_host.cpp)
list(FILTER sources EXCLUDE REGEX "^device/")
add_library(benchgate_kernels STATIC)
benchgate_kernel_sources(benchgate_kernels ${sources})
benchgate_pin_code_placement(benchgate_kernels)
target_link_libraries(benchgate_kernels PUBLIC benchgate_device)
# Compiled together, one kernel's edit could change how another is inlined.
set_target_properties(benchgate_kernels PROPERTIES UNITY_BUILD OFF)

# A family that needs a vendor's library says so itself, so that any subset of the folders builds.
file(GLOB library_lists CONFIGURE_DEPENDS */libraries.cmake)
foreach(library_list IN LISTS library_lists)
  include("${library_list}")
endforeach()
