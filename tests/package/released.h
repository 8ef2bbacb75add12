/* The C API as programs have been built against it. It is declared a second time, so a changed
 * signature does not compile. Add what a release adds; change and remove nothing. */
#include <warpwatch/batched_copy.h>
#include <warpwatch/bench.h>
#include <warpwatch/rle_encode.h>
#include <warpwatch/team.h>
#include <warpwatch/three_way_partition.h>

int ww_batched_copy(ww_device *, const ww_batched_copy_args *, const ww_batched_copy_policy *,
                    ww_err *);
int ww_batched_copy_cub(ww_device *, const ww_batched_copy_args *, ww_err *);
int ww_batched_copy_cub_prepare(ww_device *, const ww_batched_copy_args *, size_t *, ww_err *);
int ww_batched_copy_prepare(ww_device *, const ww_batched_copy_args *,
                            const ww_batched_copy_policy *, size_t *, ww_err *);
int ww_batched_copy_reference(const ww_batched_copy_args *, ww_err *);
int ww_bench_main(const ww_benchmark *, size_t, int, char **);
int ww_coop_check(const ww_coop_task *, int, const ww_result_policy *, ww_err *);
ww_coop_plan *ww_coop_cub_prepare(ww_device *, const ww_coop_args *, ww_coop_peer, ww_err *);
size_t ww_coop_output_bytes(const ww_coop_task *, int, ww_result_kind);
size_t ww_coop_plan_bytes(const ww_coop_plan *);
const ww_result_policy *ww_coop_plan_policy(const ww_coop_plan *);
ww_coop_plan *ww_coop_prepare(ww_device *, const ww_coop_args *, const ww_result_policy *,
                              ww_err *);
int ww_coop_ranks(const ww_device *, ww_group_kind);
int ww_coop_reference(const ww_coop_task *, int, const void *, void *, ww_err *);
void ww_coop_release(ww_coop_plan *);
int ww_coop_run(ww_coop_plan *, const void *, void *, ww_err *);
int ww_copy_ceiling_launch(ww_state *, void *, ww_err *);
int ww_copy_ceiling_prepare(ww_state *, void *, ww_err *);
const char *ww_cub_version(void);
void *ww_device_alloc(ww_device *, size_t, ww_err *);
void ww_device_close(ww_device *);
const ww_device_info *ww_device_describe(const ww_device *);
int ww_device_download(ww_device *, void *, const void *, size_t, ww_err *);
int ww_device_fill(ww_device *, void *, unsigned char, size_t, ww_err *);
void ww_device_free(ww_device *, void *);
const ww_kernel *ww_device_kernel(ww_device *, const char *, const char *, ww_err *);
int ww_device_launch(ww_device *, const ww_kernel *, const ww_launch *, ww_err *);
ww_device *ww_device_open_gpu(int, ww_err *);
ww_device *ww_device_open_host(int, ww_err *);
int ww_device_select(ww_device *, const ww_problem *, void *, ww_err *);
void ww_device_set_selector(ww_device *, ww_selector, void *);
void ww_device_set_stream(ww_device *, void *);
void *ww_device_stream(const ww_device *);
int ww_device_synchronize(ww_device *, ww_err *);
int ww_device_upload(ww_device *, void *, const void *, size_t, ww_err *);
void ww_err_prefix(ww_err *, const char *, ...);
void ww_err_set(ww_err *, ww_err_kind, const char *, ...);
int ww_gpu_count(ww_err *);
int ww_gpu_describe(int, ww_device_info *, ww_err *);
int ww_group_parse(const char *, ww_group_kind *, ww_err *);
bool ww_policy_equal(const ww_policy_type *, const void *, const void *);
int ww_policy_override(const ww_policy_type *, const char *, void *, ww_err *);
int ww_policy_parse(const ww_policy_type *, const char *, void *, ww_err *);
char *ww_policy_print(const ww_policy_type *, const void *);
int ww_policy_validate(const ww_policy_type *, const void *, ww_err *);
int ww_rle_encode(ww_device *, const ww_rle_encode_args *, const ww_rle_encode_policy *, ww_err *);
int ww_rle_encode_cub(ww_device *, const ww_rle_encode_args *, ww_err *);
int ww_rle_encode_cub_prepare(ww_device *, const ww_rle_encode_args *, size_t *, ww_err *);
int ww_rle_encode_prepare(ww_device *, const ww_rle_encode_args *, const ww_rle_encode_policy *,
                          size_t *, ww_err *);
int ww_rle_encode_reference(const ww_rle_encode_args *, ww_err *);
int ww_select_tuned(void *, const ww_problem *, void *, ww_err *);
ww_device *ww_state_device(const ww_state *);
int ww_state_expect(ww_state *, void *, const void *, size_t, size_t, ww_err *);
double ww_state_float(ww_state *, const char *);
void *ww_state_input(ww_state *, const char *, const void *, size_t, ww_err *);
int64_t ww_state_int(ww_state *, const char *);
const ww_kernel *ww_state_kernel(ww_state *, const char *, const char *, ww_err *);
void *ww_state_output(ww_state *, const char *, size_t, ww_err *);
const void *ww_state_policy(ww_state *);
void *ww_state_policy_data(ww_state *);
const char *ww_state_policy_name(ww_state *);
void ww_state_report(ww_state *, const char *, const char *, ...);
void ww_state_set_bytes(ww_state *, uint64_t);
void ww_state_set_code_hash(ww_state *, const char *);
void ww_state_set_environment(ww_state *, const char *, const char *);
void ww_state_set_items(ww_state *, uint64_t);
void ww_state_set_repeats(ww_state *, unsigned);
void ww_state_set_type(ww_state *, ww_type);
int ww_state_start_timer(ww_state *, ww_err *);
int ww_state_stop_timer(ww_state *, ww_err *);
void *ww_state_stream(const ww_state *);
const char *ww_state_string(ww_state *, const char *);
void *ww_state_temporary(ww_state *, size_t, ww_err *);
ww_type ww_state_type(ww_state *, const char *);
int ww_team_call(ww_team *, int, const ww_coop_task *, const ww_result_policy *, const void *,
                 void *, ww_err *);
ww_team *ww_team_create(int, int, ww_err *);
void ww_team_free(ww_team *);
int ww_three_way_partition(ww_device *, const ww_three_way_partition_args *,
                           const ww_three_way_partition_policy *, ww_err *);
int ww_three_way_partition_cub(ww_device *, const ww_three_way_partition_args *, ww_err *);
int ww_three_way_partition_cub_prepare(ww_device *, const ww_three_way_partition_args *, size_t *,
                                       ww_err *);
int ww_three_way_partition_prepare(ww_device *, const ww_three_way_partition_args *,
                                   const ww_three_way_partition_policy *, size_t *, ww_err *);
int ww_three_way_partition_reference(const ww_three_way_partition_args *, ww_err *);
void ww_tunings_declare(ww_tunings **, const ww_policy_type *);
void ww_tunings_free(ww_tunings *);
int ww_tunings_load(ww_tunings **, const char *, ww_err *);
const char *ww_type_name(ww_type);
int ww_type_parse(const char *, ww_type *, ww_err *);
size_t ww_type_size(ww_type);

extern const ww_policy_type ww_batched_copy_policy_type;
extern const ww_policy_type ww_result_policy_type;
extern const ww_policy_type ww_rle_encode_policy_type;
extern const ww_policy_type ww_three_way_partition_policy_type;

#define STRUCT(type, bytes, member, offset)                                                        \
    _Static_assert(sizeof(type) == (bytes) && offsetof(type, member) == (offset),                  \
                   #type " has moved")
#define VALUE(name, number) _Static_assert((name) == (number), #name " has another value")

/* The size of each struct with 64-bit pointers, and the place of its last member. */
STRUCT(ww_axis, 64, quick_values, 24);
STRUCT(ww_batched_copy_args, 88, scratch_bytes, 48);
STRUCT(ww_batched_copy_lookahead_policy, 80, large_buffer, 40);
STRUCT(ww_batched_copy_lookback_policy, 92, large_buffer, 52);
STRUCT(ww_batched_copy_policy, 240, lookahead, 96);
STRUCT(ww_bench_policy, 88, on_request, 48);
STRUCT(ww_benchmark, 256, tear_down, 120);
STRUCT(ww_coop_args, 56, repeats, 16);
STRUCT(ww_coop_task, 12, items_per_rank, 8);
STRUCT(ww_delay_policy, 12, l2_write_latency, 8);
STRUCT(ww_device_info, 568, shared_bytes, 432);
STRUCT(ww_dim, 12, z, 8);
STRUCT(ww_err, 1028, message, 4);
STRUCT(ww_large_buffer_policy, 8, bytes_per_thread, 4);
STRUCT(ww_launch, 80, cluster_blocks, 44);
STRUCT(ww_lookahead_policy, 56, poll_ns, 20);
STRUCT(ww_lookback_policy, 64, lookback_delay, 20);
STRUCT(ww_policy_block, 24, min_compute_capability, 16);
STRUCT(ww_policy_field, 88, gpu_only, 48);
STRUCT(ww_policy_type, 80, may_fit, 40);
STRUCT(ww_predicate, 32, function, 24);
STRUCT(ww_problem, 72, algorithm, 32);
STRUCT(ww_result_policy, 8, rank, 4);
STRUCT(ww_rle_encode_args, 96, scratch_bytes, 56);
STRUCT(ww_small_buffer_policy, 52, block_lookback_delay, 40);
STRUCT(ww_three_way_partition_args, 168, scratch_bytes, 128);
STRUCT(ww_tile_policy, 188, lookahead, 68);
STRUCT(ww_value, 8, f64, 0);

/* The last value of each enum, which moves if one is put before it. */
VALUE(WW_LOOKAHEAD, 1);
VALUE(WW_LOAD_WARP_TRANSPOSE, 2);
VALUE(WW_MODIFIER_LDG, 4);
VALUE(WW_SCAN_RAKING, 1);
VALUE(WW_EXPONENTIAL_BACKON_JITTER_WINDOW, 7);
VALUE(WW_ERR_STORAGE, 3);
VALUE(WW_F64, 9);
VALUE(WW_ROLE_CEILING, 3);
VALUE(WW_AXIS_TYPE, 4);
VALUE(WW_ON_HOST, 2);
VALUE(WW_DISTRIBUTED, 2);
VALUE(WW_GROUP_GRID, 3);
VALUE(WW_COOP_SORT, 6);
VALUE(WW_COOP_CUB_RADIX, 1);
VALUE(WW_CUSTOM, 6);
