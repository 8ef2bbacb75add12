/* What the CUB module says about itself. */
#include <cub/util_device.cuh>
#include <cub/version.cuh>

/* MMMmmmpp */
extern "C" int ww_cub_release()
{
    return CUB_VERSION;
}

/* The compute capability whose tunings CUB uses on the current GPU; 0 if it has no code for it. */
extern "C" int ww_cub_tuned_for()
{
    int version = 0;

    return cub::PtxVersion(version) == cudaSuccess ? version / 10 : 0;
}
