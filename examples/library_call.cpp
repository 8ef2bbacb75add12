// A library called on the given stream: the CUDA runtime's memset. The policy has no fields; it
// reports what the library is, so that a change can be traced to it. Only the second call is timed.
#include <cuda_runtime_api.h>

#include <vector>

#include <warpwatch/bench.h>

struct problem {
    void *out;
    size_t bytes;
};

static int set_up(ww_state *state, void *data, ww_err *err)
{
    problem &p = *static_cast<problem *>(data);

    p.bytes = ww_state_int(state, "Bytes");
    p.out = ww_state_output(state, "out", p.bytes, err);
    ww_state_set_bytes(state, p.bytes);
    return p.out ? 0 : -1;
}

static int prepare(ww_state *state, void *, ww_err *)
{
    int version = 0;

    cudaRuntimeGetVersion(&version);
    ww_state_report(state, "runtime_version", "%d", version);
    return 0;
}

static int reference(ww_state *state, void *data, ww_err *err)
{
    problem &p = *static_cast<problem *>(data);

    return ww_state_expect(state, p.out, std::vector<char>(p.bytes, 1).data(), p.bytes, 1, err);
}

static int fill(ww_state *state, const problem &p, int value, ww_err *err)
{
    cudaError_t error =
        cudaMemsetAsync(p.out, value, p.bytes, (cudaStream_t)ww_state_stream(state));

    return error ? WW_FAIL(err, "%s", cudaGetErrorString(error)) : 0;
}

static int launch(ww_state *state, void *data, ww_err *err)
{
    const problem &p = *static_cast<problem *>(data);

    if (fill(state, p, 0, err) || ww_state_start_timer(state, err) || fill(state, p, 1, err))
        return -1;
    return ww_state_stop_timer(state, err);
}

int main(int argc, char **argv)
{
    const ww_axis axes[] = {{"Bytes", WW_AXIS_POW2, "[20,26]"}, {}};
    ww_benchmark benchmark = {"memset"};

    benchmark.runs_on = WW_ON_GPU;
    benchmark.axes = axes;
    benchmark.data_size = sizeof(problem);
    benchmark.timed_by_hand = true;
    benchmark.set_up = set_up;
    benchmark.prepare = prepare;
    benchmark.reference = reference;
    benchmark.launch = launch;
    return ww_bench_main(&benchmark, 1, argc, argv);
}
