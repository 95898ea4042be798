#include "replay/calibration/probes.h"

static const gint64 pool_bytes = 192 << 20; /* beyond any cache */

static void add_kernel(SimBench *bench, SimKernel kernel)
{
    sim_bench_issue(bench, sim_bench_store_kernel(bench, kernel), 1);
}

static void add_both_ways(SimBench *bench, SimKernel kernel)
{
    add_kernel(bench, kernel);
    kernel.is_backward = true;
    add_kernel(bench, kernel);
}

/* The three matmuls of a linear layer. */
static void add_linear(SimBench *bench, SimDtype dtype, gint64 n_tokens, gint64 n_in, gint64 n_out)
{
    add_kernel(bench, (SimKernel){SIM_FUNCTION_MATMUL, dtype, FALSE,
                                  .matmul = {1, n_tokens, n_out, n_in}});
    add_kernel(bench,
               (SimKernel){SIM_FUNCTION_MATMUL, dtype, TRUE, .matmul = {1, n_tokens, n_in, n_out}});
    add_kernel(bench, (SimKernel){SIM_FUNCTION_WEIGHT_GRADIENT, dtype, TRUE,
                                  .matmul = {1, n_in, n_out, n_tokens}});
}

/* Kernels of every family, mixed as in a model, so that they meet caches in the same state. */
static void add_layer(SimBench *bench, gint64 n_tokens, gint64 width, gint64 head_dim)
{
    SimDtype dtype = bench->schedule->precision;
    SimRowShape narrow = {n_tokens, width, 0};
    SimAttentionShape heads = {1,
                               width / head_dim,
                               width / head_dim,
                               n_tokens,
                               head_dim,
                               n_tokens,
                               .method = SIM_ATTENTION_VENDOR};
    add_linear(bench, dtype, n_tokens, width, width);
    add_both_ways(bench, (SimKernel){SIM_FUNCTION_LAYER_NORM, dtype, .block = narrow});
    add_both_ways(bench, (SimKernel){SIM_FUNCTION_ATTENTION, dtype, .attention = heads});
    add_kernel(bench, (SimKernel){SIM_FUNCTION_ADD, dtype, .block = narrow});
    add_linear(bench, dtype, n_tokens, width, 4 * width);
    add_both_ways(bench, (SimKernel){SIM_FUNCTION_GELU, dtype, .block = {n_tokens, 4 * width, 0}});
    add_kernel(bench, (SimKernel){SIM_FUNCTION_COLUMN_SUM, dtype, TRUE, .block = narrow});
    add_linear(bench, dtype, n_tokens, 2 * width, width);
    add_both_ways(bench,
                  (SimKernel){SIM_FUNCTION_SOFTMAX, dtype, .block = {n_tokens, 3 * width, 0}});
    add_both_ways(bench,
                  (SimKernel){SIM_FUNCTION_EMBEDDING, dtype, .block = {n_tokens, width, 3000}});
}

static void add_update(SimBench *bench)
{
    SimRowShape shape = {1, pool_bytes / 12, 2};
    add_kernel(bench, (SimKernel){SIM_FUNCTION_SQUARE_SUM, SIM_FP32, .block = shape});
    add_kernel(bench, (SimKernel){SIM_FUNCTION_OPTIMIZER, SIM_FP32, .block = shape});
    add_kernel(bench, (SimKernel){SIM_FUNCTION_CLEAR, SIM_FP32, .block = shape});
}

/* The optimizer goes through all of the host's pools, and each copy through a part. */
static void add_offloads(SimProbes *probes)
{
    gint64 weight_bytes = probes->scale << 25;
    for (SimHostResource resource = 0; resource < SIM_N_HOST_RESOURCES; resource++) {
        guint n_parts = resource == SIM_HOST_CPU ? 1 : 4;
        probes->offloads[resource] =
            sim_bench_store_offload(&probes->bench, resource, weight_bytes / n_parts);
        sim_bench_issue(&probes->bench, probes->offloads[resource], n_parts);
    }
    sim_bench_wait(&probes->bench);
}

/* A small collective goes first each time, so that waiting for a slower rank is not counted. */
static void add_collectives(SimProbes *probes, guint n_ranks)
{
    SimBench *bench = &probes->bench;
    guint barrier = sim_bench_store_collective(bench, SIM_ALL_REDUCE, 256);
    probes->tiny_collective = sim_bench_store_collective(bench, SIM_ALL_REDUCE, 256);
    sim_bench_issue(bench, barrier, 2);
    sim_bench_issue(bench, probes->tiny_collective, 20);
    probes->collectives.first = bench->program->ops->len;
    for (SimCollective collective = 0; collective < SIM_N_COLLECTIVES; collective++) {
        for (gint64 size_bytes = probes->scale << 19; size_bytes <= probes->scale << 25;
             size_bytes *= 4) {
            guint op = sim_bench_store_collective(bench, collective,
                                                  size_bytes / n_ranks / 256 * 256 * n_ranks);
            sim_bench_issue(bench, op, size_bytes < probes->scale << 23 ? 4 : 1);
        }
    }
    probes->collectives.end = bench->program->ops->len;

    gint64 side = 640 * probes->scale;
    SimKernel kernel = {SIM_FUNCTION_MATMUL, bench->schedule->precision,
                        .matmul = {1, side, side, 2 * side}};
    probes->lone_kernel = sim_bench_store_kernel(bench, kernel);
    probes->overlapped_kernel = sim_bench_store_kernel(bench, kernel);
    probes->overlapping_collective =
        sim_bench_store_collective(bench, SIM_ALL_REDUCE, probes->scale << 22);
    guint order[] = {probes->lone_kernel, barrier, probes->overlapping_collective,
                     probes->overlapped_kernel};
    for (gsize i = 0; i < G_N_ELEMENTS(order); i++) {
        if (order[i] != probes->overlapped_kernel)
            sim_bench_wait(bench);
        sim_bench_issue(bench, order[i], 1);
    }
    sim_bench_wait(bench);
}

/* Widths are multiples of 128, as in real models: the strides that those give are slower. */
SimProbes sim_probes_new(const SimBackendKind *backend, guint n_ranks, guint dtypes)
{
    static const struct {
        gint64 n_tokens, width, head_dim;
    } layers[] = {{192, 256, 64}, {320, 384, 64},   {128, 768, 128}, {384, 512, 64},
                  {512, 256, 64}, {192, 1024, 128}, {320, 640, 64}};

    SimDtype usual = backend->usual_dtype;
    gint64 scale = backend->probe_scale;
    /* A rank that is a core offloads to that core, however many others there are. */
    SimProbes probes = {sim_bench_new(n_ranks, usual, pool_bytes * scale), scale,
                        .n_host_devices = backend->runs_on_host ? 1 : n_ranks};
    SimBench *bench = &probes.bench;
    probes.tiny_kernel =
        sim_bench_store_kernel(bench, (SimKernel){SIM_FUNCTION_ADD, usual, .block = {1, 64, 0}});
    sim_bench_issue(bench, probes.tiny_kernel, 200);

    probes.kernels.first = bench->program->ops->len;
    for (gsize i = 0; i < G_N_ELEMENTS(layers); i++)
        add_layer(bench, layers[i].n_tokens * scale, layers[i].width * scale, layers[i].head_dim);
    for (SimDtype dtype = SIM_FP32; dtype <= SIM_FP8; dtype++) {
        if (dtype != usual && dtype != SIM_FP16 && (dtypes & (1U << dtype)))
            add_linear(bench, dtype, 512 * scale, 512 * scale, 512 * scale);
    }
    add_update(bench);
    probes.kernels.end = bench->program->ops->len;

    add_offloads(&probes);
    if (n_ranks > 1)
        add_collectives(&probes, n_ranks);
    return probes;
}
