#pragma once

// Every kernel has two overloads, chosen by a first argument. The Host one is plain C++ and is the
// reference. The Gpu one takes pointers into Buffers, queues its work on stream() and does not wait.

#if defined(__CUDACC__) || defined(__HIPCC__)
#define HOST_DEVICE __attribute__((host, device))
#else
#define HOST_DEVICE
#endif

namespace benchgate::kernels {

struct Host {};
struct Gpu {};

inline constexpr Host on_host;

/// The back end of this build.
#if defined(BENCHGATE_BACKEND_HOST)
inline constexpr Host on_device;
#else
inline constexpr Gpu on_device;
#endif

}  // namespace benchgate::kernels
