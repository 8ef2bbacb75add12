/* A first benchmark: plain host code, with one axis and a checked output. */
#include <string.h>

#include <warpwatch/bench.h>

typedef struct {
    char *from, *to;
    size_t bytes;
} buffers;

static int set_up(ww_state *state, void *data, ww_err *err)
{
    buffers *b = data;

    b->bytes = ww_state_int(state, "Bytes");
    if (!(b->from = ww_state_input(state, "from", NULL, b->bytes, err)) ||
        !(b->to = ww_state_output(state, "to", b->bytes, err)))
        return -1;
    memset(b->from, 7, b->bytes);
    ww_state_set_bytes(state, 2 * b->bytes);
    return ww_state_expect(state, b->to, b->from, b->bytes, 1, err);
}

static int launch(ww_state *state, void *data, ww_err *err)
{
    buffers *b = data;

    memcpy(b->to, b->from, b->bytes);
    return 0;
}

int main(int argc, char **argv)
{
    ww_axis axes[] = {{"Bytes", WW_AXIS_POW2, "[16,20]"}, {0}};
    ww_benchmark copy = {"memcpy",         .runs_on = WW_ON_HOST,
                         .axes = axes,     .data_size = sizeof(buffers),
                         .set_up = set_up, .launch = launch};

    return ww_bench_main(&copy, 1, argc, argv);
}
