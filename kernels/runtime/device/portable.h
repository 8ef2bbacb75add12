/* What a header needs in order to be both C and CUDA. NVRTC has no <stdint.h>. */
#ifndef WW_KERNELS_RUNTIME_DEVICE_PORTABLE_H
#define WW_KERNELS_RUNTIME_DEVICE_PORTABLE_H

typedef unsigned char ww_u8;
typedef unsigned short ww_u16;
typedef unsigned int ww_u32;
typedef unsigned long long ww_u64;

#ifdef __CUDACC__
#define WW_INLINE __device__ __forceinline__
#elif defined(__cplusplus)
#define WW_INLINE inline
#else
#define WW_INLINE static inline __attribute__((unused))
#endif

#endif
