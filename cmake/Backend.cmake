# Chooses the kernel suite's back end.

set(BENCHGATE_BACKEND none CACHE STRING "The kernel suite's back end: cuda, hip, host or none")
