add_subdirectory(device)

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
