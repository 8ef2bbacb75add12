// A kernel built by nvcc and launched through the runtime API, checked within a tolerance.
#include <cmath>
#include <vector>

#include <warpwatch/bench.h>

__global__ void sines(float *out, int count, float step)
{
    if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count)
        out[i] = __sinf(i % 1000 * step);
}

struct problem {
    float *out;
    int count;
    float step;
};

static int set_up(ww_state *state, void *data, ww_err *err)
{
    problem &p = *static_cast<problem *>(data);

    if (ww_state_int(state, "Elements") > 1 << 30)
        return WW_SKIP(err, "the kernel counts in an int");
    p.count = ww_state_int(state, "Elements");
    p.step = ww_state_float(state, "Step");
    p.out = static_cast<float *>(ww_state_output(state, "out", p.count * sizeof(float), err));
    ww_state_set_items(state, p.count);
    return p.out ? 0 : -1;
}

static int launch(ww_state *state, void *data, ww_err *err)
{
    problem &p = *static_cast<problem *>(data);

    sines<<<p.count / 256 + 1, 256, 0, (cudaStream_t)ww_state_stream(state)>>>(p.out, p.count,
                                                                               p.step);
    cudaError_t error = cudaGetLastError();
    return error ? WW_FAIL(err, "%s", cudaGetErrorString(error)) : 0;
}

static int check(ww_state *state, void *data, ww_err *err)
{
    problem &p = *static_cast<problem *>(data);
    std::vector<float> out(p.count);

    if (ww_device_download(ww_state_device(state), out.data(), p.out, p.count * sizeof(float), err))
        return -1;
    for (int i = 0; i < p.count; i++)
        if (!(std::fabs(out[i] - std::sin(i % 1000 * p.step)) < 1e-4))
            return WW_FAIL(err, "out[%d] is %g", i, out[i]);
    return 0;
}

int main(int argc, char **argv)
{
    const ww_axis axes[] = {
        {"Elements", WW_AXIS_POW2, "[20,24]"}, {"Step", WW_AXIS_FLOAT, "0.003"}, {}};
    ww_benchmark benchmark = {"sines"};

    benchmark.runs_on = WW_ON_GPU;
    benchmark.axes = axes;
    benchmark.data_size = sizeof(problem);
    benchmark.set_up = set_up;
    benchmark.launch = launch;
    benchmark.check = check;
    return ww_bench_main(&benchmark, 1, argc, argv);
}
