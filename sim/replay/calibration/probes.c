#include "replay/calibration/probes.h"

static const gint64 pool_bytes = 192 << 20; /* beyond any cache */

typedef struct {
    SimBench bench;
    SimProbes *probes;
    SimDtype dtype;
    gint64 scale;
} Builder;

static void add_kernel(Builder *builder, SimKernel kernel)
{
    guint op = sim_bench_store_kernel(&builder->bench, kernel);
    sim_bench_issue(&builder->bench, op);
    g_array_append_val(builder->probes->kernels, op);
}

/* The three matmuls of a linear layer. */
static void add_linear(Builder *builder, SimDtype dtype, gint64 n_tokens, gint64 n_in, gint64 n_out)
{
    add_kernel(builder, (SimKernel){SIM_FUNCTION_MATMUL, dtype, FALSE,
                                    .matmul = {1, n_tokens, n_out, n_in}});
    add_kernel(builder,
               (SimKernel){SIM_FUNCTION_MATMUL, dtype, TRUE, .matmul = {1, n_tokens, n_in, n_out}});
    add_kernel(builder, (SimKernel){SIM_FUNCTION_WEIGHT_GRADIENT, dtype, TRUE,
                                    .matmul = {1, n_in, n_out, n_tokens}});
}

static void add_both_ways(Builder *builder, SimFunction function, SimRowShape shape)
{
    add_kernel(builder, (SimKernel){function, builder->dtype, FALSE, .block = shape});
    add_kernel(builder, (SimKernel){function, builder->dtype, TRUE, .block = shape});
}

static void add_attention(Builder *builder, gint64 seq, gint64 width, gint64 head_dim)
{
    SimAttentionShape shape = {
        1, width / head_dim, width / head_dim, seq, head_dim, seq, .method = SIM_ATTENTION_VENDOR};
    add_kernel(builder,
               (SimKernel){SIM_FUNCTION_ATTENTION, builder->dtype, FALSE, .attention = shape});
    add_kernel(builder,
               (SimKernel){SIM_FUNCTION_ATTENTION, builder->dtype, TRUE, .attention = shape});
}

/* Kernels of every family, mixed as a model mixes them, so that they meet caches in the same state.
 */
static void add_layer(Builder *builder, gint64 n_tokens, gint64 width, gint64 head_dim)
{
    SimRowShape narrow = {n_tokens, width, 0};
    add_linear(builder, builder->dtype, n_tokens, width, width);
    add_both_ways(builder, SIM_FUNCTION_LAYER_NORM, narrow);
    add_attention(builder, n_tokens, width, head_dim);
    add_kernel(builder, (SimKernel){SIM_FUNCTION_ADD, builder->dtype, .block = narrow});
    add_linear(builder, builder->dtype, n_tokens, width, 4 * width);
    add_both_ways(builder, SIM_FUNCTION_GELU, (SimRowShape){n_tokens, 4 * width, 0});
    add_kernel(builder,
               (SimKernel){SIM_FUNCTION_COLUMN_SUM, builder->dtype, TRUE, .block = narrow});
    add_linear(builder, builder->dtype, n_tokens, 2 * width, width);
    add_both_ways(builder, SIM_FUNCTION_SOFTMAX, (SimRowShape){n_tokens, 3 * width, 0});
    add_both_ways(builder, SIM_FUNCTION_EMBEDDING, (SimRowShape){n_tokens, width, 3000});
}

static void add_update(Builder *builder)
{
    SimRowShape shape = {1, pool_bytes / 12, 2};
    add_kernel(builder, (SimKernel){SIM_FUNCTION_SQUARE_SUM, SIM_FP32, .block = shape});
    add_kernel(builder, (SimKernel){SIM_FUNCTION_OPTIMIZER, SIM_FP32, .block = shape});
    add_kernel(builder, (SimKernel){SIM_FUNCTION_CLEAR, SIM_FP32, .block = shape});
}

static void repeat(Builder *builder, guint op, guint n_times)
{
    for (guint i = 0; i < n_times; i++)
        sim_bench_issue(&builder->bench, op);
}

/* The optimizer goes through all of the host's pools, and each copy through a part. */
static void add_offloads(Builder *builder)
{
    gint64 weight_bytes = builder->scale << 25;
    for (SimHostResource resource = 0; resource < SIM_N_HOST_RESOURCES; resource++) {
        guint n_parts = resource == SIM_HOST_CPU ? 1 : 4;
        guint op = sim_bench_store_offload(&builder->bench, resource, weight_bytes / n_parts);
        builder->probes->offloads[resource] = op;
        repeat(builder, op, n_parts);
    }
    sim_bench_wait(&builder->bench);
}

/* A small collective goes first each time, so that waiting for a slower rank is not counted. */
static void add_collectives(Builder *builder, guint n_ranks)
{
    SimBench *bench = &builder->bench;
    SimProbes *probes = builder->probes;
    guint barrier = sim_bench_store_collective(bench, SIM_ALL_REDUCE, 256);
    probes->tiny_collective = sim_bench_store_collective(bench, SIM_ALL_REDUCE, 256);
    repeat(builder, barrier, 2);
    repeat(builder, probes->tiny_collective, 20);
    for (SimCollective collective = 0; collective < SIM_N_COLLECTIVES; collective++) {
        for (gint64 size_bytes = builder->scale << 19; size_bytes <= builder->scale << 25;
             size_bytes *= 4) {
            guint op = sim_bench_store_collective(bench, collective,
                                                  size_bytes / n_ranks / 256 * 256 * n_ranks);
            g_array_append_val(probes->collectives, op);
            repeat(builder, op, size_bytes < builder->scale << 23 ? 4 : 1);
        }
    }

    gint64 side = 640 * builder->scale;
    SimKernel kernel = {SIM_FUNCTION_MATMUL, builder->dtype, .matmul = {1, side, side, 2 * side}};
    probes->lone_kernel = sim_bench_store_kernel(bench, kernel);
    probes->overlapped_kernel = sim_bench_store_kernel(bench, kernel);
    probes->overlapping_collective =
        sim_bench_store_collective(bench, SIM_ALL_REDUCE, builder->scale << 22);
    guint order[] = {probes->lone_kernel, barrier, probes->overlapping_collective,
                     probes->overlapped_kernel};
    for (gsize i = 0; i < G_N_ELEMENTS(order); i++) {
        if (order[i] != probes->overlapped_kernel)
            sim_bench_wait(bench);
        sim_bench_issue(bench, order[i]);
    }
    sim_bench_wait(bench);
}

/* Widths are multiples of 128, as in real models: the strides that those give are slower. */
SimProbes *sim_probes_new(const SimBackendKind *backend, guint n_ranks, guint dtypes)
{
    static const struct {
        gint64 n_tokens, width, head_dim;
    } layers[] = {{192, 256, 64}, {320, 384, 64},   {128, 768, 128}, {384, 512, 64},
                  {512, 256, 64}, {192, 1024, 128}, {320, 640, 64}};

    SimProbes *probes = g_new0(SimProbes, 1);
    Builder builder = {
        sim_bench_new(n_ranks, backend->usual_dtype, pool_bytes * backend->probe_scale), probes,
        backend->usual_dtype, backend->probe_scale};
    probes->schedule = builder.bench.schedule;
    /* A rank that is a core offloads to that core, however many others there are. */
    probes->n_host_devices = backend->runs_on_host ? 1 : n_ranks;
    probes->kernels = g_array_new(FALSE, FALSE, sizeof(guint));
    probes->collectives = g_array_new(FALSE, FALSE, sizeof(guint));

    probes->tiny_kernel = sim_bench_store_kernel(
        &builder.bench, (SimKernel){SIM_FUNCTION_ADD, builder.dtype, .block = {1, 64, 0}});
    repeat(&builder, probes->tiny_kernel, 200);
    for (gsize i = 0; i < G_N_ELEMENTS(layers); i++)
        add_layer(&builder, layers[i].n_tokens * builder.scale, layers[i].width * builder.scale,
                  layers[i].head_dim);
    for (SimDtype dtype = SIM_FP32; dtype <= SIM_FP8; dtype++) {
        if (dtype != builder.dtype && dtype != SIM_FP16 && (dtypes & (1U << dtype)))
            add_linear(&builder, dtype, 512 * builder.scale, 512 * builder.scale,
                       512 * builder.scale);
    }
    add_update(&builder);
    add_offloads(&builder);
    if (n_ranks > 1)
        add_collectives(&builder, n_ranks);
    return probes;
}

void sim_probes_free(SimProbes *probes)
{
    sim_schedule_free(probes->schedule);
    g_array_unref(probes->kernels);
    g_array_unref(probes->collectives);
    g_free(probes);
}
