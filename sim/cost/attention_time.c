/* Fused attention. A compute unit takes one tile of one head's queries and walks over the keys that
 * they see; going back, it takes a tile of keys and walks over the queries (Dao, 2023). */
#include <math.h>

#include "core/integers.h"
#include "core/units.h"
#include "cost/arithmetic.h"

/* The head size at which efficiencies and shares are stated. */
static const double usual_head_dim = 128;

/* One head's work. A task is what one unit takes. */
typedef struct {
    double pairs, longest_task_pairs;
} Head;

static const SimAttentionCosts *costs_of(const SimDevice *device, const SimAttentionShape *shape)
{
    return shape->method == SIM_ATTENTION_FLASH1   ? &device->flash1
           : shape->method == SIM_ATTENTION_FLASH2 ? &device->flash2
                                                   : &device->vendor_attention;
}

/* The tiles on the diagonal are computed whole. */
static double causal_pairs(gint64 seq, gint64 window, double tile)
{
    return sim_attention_pairs(seq, window) + (double)seq * (tile - 1) / 2;
}

static Head plain_head(const SimDevice *device, const SimAttentionShape *shape)
{
    double seq = (double)shape->seq;
    double tile = MIN((double)device->tile, seq);
    double pairs = shape->n_unmasked_keys > 0 ? seq * (double)shape->n_unmasked_keys
                                              : causal_pairs(shape->seq, shape->window, tile);
    return (Head){pairs, pairs / ceil(seq / tile)};
}

/* Adds what a task costs to start and finish, the whole tiles on a window's far edge, and that
 * causal tasks are unequal. */
static Head detailed_head(const SimDevice *device, const SimKernel *kernel, double startup_keys)
{
    const SimAttentionShape *shape = &kernel->attention;
    double owned = (double)shape->seq;
    double walked = (double)MIN(shape->window, shape->seq);
    double pairs = plain_head(device, shape).pairs;
    double tile = MIN((double)device->tile, owned);
    if (shape->n_unmasked_keys > 0) {
        owned = (double)(kernel->is_backward ? shape->n_unmasked_keys : shape->seq);
        walked = pairs / owned;
        tile = MIN((double)device->tile, owned);
    } else {
        pairs = MIN(pairs + (owned - walked) * (tile - 1) / 2,
                    causal_pairs(shape->seq, shape->seq, tile));
    }
    return (Head){pairs + owned * startup_keys, tile * (walked + startup_keys)};
}

/* Two matmuls going forward and five going back. The softmax costs the same at any head size,
 * and in fp8 as in bf16.
 * FlashAttention 1 reloads the queries and results for each block of keys, and fewer large keys fit
 * in a block, so that part goes as the square of the size (Dao et al., 2022). */
static double flops_per_pair(const SimDevice *device, const SimKernel *kernel,
                             const SimAttentionCosts *costs)
{
    const SimAttentionShape *shape = &kernel->attention;
    gint64 multiple = MAX(device->head_dim_multiple, 1);
    double key_dim = (double)sim_round_up(shape->head_dim, multiple);
    double value_dim = (double)sim_round_up(sim_attention_value_dim(shape), multiple);
    double flops = 2 * (kernel->is_backward ? 3 * key_dim + 2 * value_dim : key_dim + value_dim);
    double size = flops / (2 * (kernel->is_backward ? 5 : 2) * usual_head_dim);
    double speedup = sim_dtype_is_quantized(kernel->dtype)
                         ? sim_device_peak_flops_per_s(device, kernel->dtype) / device->flops_per_s
                         : 1;
    return flops *
           (1 + costs->softmax_share * (speedup / size - 1) + costs->reload_share * (size - 1));
}

double sim_attention_arithmetic_s(const SimDevice *device, const SimKernel *kernel)
{
    const SimAttentionShape *shape = &kernel->attention;
    const SimAttentionCosts *costs = costs_of(device, shape);
    Head head = costs->startup_keys > 0 ? detailed_head(device, kernel, costs->startup_keys)
                                        : plain_head(device, shape);
    /* The units share the work evenly but for a tail, and none can share a task. */
    double longest_pairs = (double)device->compute_units * head.longest_task_pairs;
    double all_pairs = (double)shape->batch * (double)shape->heads * head.pairs;
    double pairs = fmax(all_pairs + costs->tail_tiles * longest_pairs, longest_pairs);
    double flops_per_s =
        sim_device_peak_flops_per_s(device, kernel->dtype) * sim_efficiency(costs->efficiency) *
        (kernel->is_backward ? sim_efficiency(device->attention_backward_efficiency) : 1);
    return pairs * flops_per_pair(device, kernel, costs) / flops_per_s;
}
