# Built only when named, since CUB's 40 instantiations of UniqueByKey take longer than the whole suite.
add_executable(kernel-peers EXCLUDE_FROM_ALL)
benchgate_kernel_sources(kernel-peers main.cpp race.cpp against_copy.cpp against_cub.cu against_cub_unique.cu)
target_link_libraries(kernel-peers PRIVATE benchgate_kernels benchgate::harness)
