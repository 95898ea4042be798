#include "replay/check/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "replay/check/numbers.h"
#include "replay/formulas.h"
#include "replay/operands.h"

static double bounded(double x)
{
    return x > 8 ? 8 : x < -8 ? -8 : x;
}

static double dot(const double *a, const double *b, int64_t count)
{
    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_scaled(double *to, double scale, const double *from, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        to[i] += scale * from[i];
}

static void matmul(const SimReference *r)
{
    const SimMatmulShape s = r->kernel.matmul;
    bool is_gradient = r->kernel.function == SIM_FUNCTION_WEIGHT_GRADIENT;
    bool a_is_k_by_m = r->kernel.dtype != SIM_FP8 && is_gradient;
    bool b_is_k_by_n = r->kernel.dtype != SIM_FP8 && (is_gradient || r->kernel.is_backward);
    for (int64_t at = 0; at < s.batch * s.m * s.n; at++) {
        int64_t product = at / (s.m * s.n), i = at / s.n % s.m, j = at % s.n;
        const double *a = r->inputs[0] + product * s.m * s.k;
        const double *b = r->inputs[1] + product * s.n * s.k;
        double sum = 0;
        for (int64_t l = 0; l < s.k; l++)
            sum += a[a_is_k_by_m ? l * s.m + i : i * s.k + l] *
                   b[b_is_k_by_n ? l * s.n + j : j * s.k + l];
        r->outputs[0][at] = sum / sqrt((double)s.k) + (is_gradient ? r->outputs[0][at] / 2 : 0);
    }
}

/* One query of one head, and the keys that it sees. Each is a row of its array. */
typedef struct {
    int64_t row, lse_offset;
    int64_t first_key, key_stride, n_keys;
} Query;

static Query find_query(const SimAttentionShape *s, int64_t index)
{
    int64_t head = index % s->heads, i = index / s->heads % s->seq, b = index / s->heads / s->seq;
    int64_t first = s->n_unmasked_keys > 0 || i < s->window ? 0 : i - s->window + 1;
    int64_t kv_head = head / (s->heads / s->kv_heads);
    return (Query){
        .row = index,
        .lse_offset = (b * s->heads + head) * s->seq + i,
        .first_key = (b * sim_attention_key_length(s) + first) * s->kv_heads + kv_head,
        .key_stride = s->kv_heads,
        .n_keys = s->n_unmasked_keys > 0 ? s->n_unmasked_keys : i - first + 1,
    };
}

static int64_t key_row(Query query, int64_t j)
{
    return query.first_key + j * query.key_stride;
}

/* p = softmax(q k' / sqrt(d)). Returns the logarithm of its denominator. */
static double softmax_over_keys(Query query, const double *q, const double *k, int64_t d, double *p)
{
    double sum = 0;
    for (int64_t j = 0; j < query.n_keys; j++) {
        p[j] = exp(dot(q + query.row * d, k + key_row(query, j) * d, d) / sqrt((double)d));
        sum += p[j];
    }
    for (int64_t j = 0; j < query.n_keys; j++)
        p[j] /= sum;
    return log(sum);
}

static void attend(const SimReference *r, Query query, double *p)
{
    int64_t d = r->kernel.attention.head_dim, e = sim_attention_value_dim(&r->kernel.attention);
    r->outputs[1][query.lse_offset] = softmax_over_keys(query, r->inputs[0], r->inputs[1], d, p);
    for (int64_t j = 0; j < query.n_keys; j++)
        add_scaled(r->outputs[0] + query.row * e, p[j], r->inputs[2] + key_row(query, j) * e, e);
}

/* dp = dout v', ds = p (dp - p . dp) / sqrt(d), dq = ds k, dk = ds' q, dv = p' dout. */
static void attend_backward(const SimReference *r, Query query, double *p)
{
    int64_t d = r->kernel.attention.head_dim, e = sim_attention_value_dim(&r->kernel.attention);
    const double *dout = r->inputs[0] + query.row * e, *q = r->inputs[1], *k = r->inputs[2],
                 *v = r->inputs[3];
    softmax_over_keys(query, q, k, d, p);
    double mean_dp = 0;
    for (int64_t j = 0; j < query.n_keys; j++)
        mean_dp += p[j] * dot(dout, v + key_row(query, j) * e, e);
    for (int64_t j = 0; j < query.n_keys; j++) {
        int64_t key = key_row(query, j);
        double ds = p[j] * (dot(dout, v + key * e, e) - mean_dp) / sqrt((double)d);
        add_scaled(r->outputs[0] + query.row * d, ds, k + key * d, d);
        add_scaled(r->outputs[1] + key * d, ds, q + query.row * d, d);
        add_scaled(r->outputs[2] + key * e, p[j], dout, e);
    }
}

static void attention(const SimReference *r)
{
    const SimAttentionShape *s = &r->kernel.attention;
    SimOperandRoles roles = sim_kernel_roles(&r->kernel);
    for (unsigned i = 0; i < roles.n_outputs; i++)
        memset(r->outputs[i], 0, (size_t)roles.outputs[i].elements * sizeof(double));

    double *p = sim_host_allocate(sim_attention_key_length(s), sizeof *p);
    for (int64_t i = 0; i < s->batch * s->seq * s->heads; i++)
        (r->kernel.is_backward ? attend_backward : attend)(r, find_query(s, i), p);
    free(p);
}

/* y = weight x^, for x^ = (x - mean) / deviation. With g = dy weight,
 * dx = (g - mean(g) - x^ mean(g x^)) / deviation. RMS norm takes no means off. */
static void norm_row(const SimReference *r, int64_t first, int64_t n)
{
    bool back = r->kernel.is_backward, centres = r->kernel.function == SIM_FUNCTION_LAYER_NORM;
    const double *dy = r->inputs[0] + first, *x = r->inputs[back] + first,
                 *weight = r->inputs[back + 1];
    double mean = 0, variance = 0, mean_g = 0, mean_gx = 0;
    for (int64_t j = 0; centres && j < n; j++)
        mean += x[j] / (double)n;
    for (int64_t j = 0; j < n; j++)
        variance += (x[j] - mean) * (x[j] - mean) / (double)n;
    double deviation = sqrt(variance + 1e-5);
    for (int64_t j = 0; back && j < n; j++) {
        mean_g += centres ? dy[j] * weight[j] / (double)n : 0;
        mean_gx += dy[j] * weight[j] * (x[j] - mean) / deviation / (double)n;
    }
    for (int64_t j = 0; j < n; j++) {
        double normal = (x[j] - mean) / deviation;
        r->outputs[0][first + j] =
            bounded(back ? (dy[j] * weight[j] - mean_g - normal * mean_gx) / deviation
                         : normal * weight[j]);
    }
}

static void softmax_row(const SimReference *r, int64_t first, int64_t n)
{
    const double *x = r->inputs[0] + first;
    double sum = 0;
    for (int64_t j = 0; j < n; j++)
        sum += exp(x[j]);
    for (int64_t j = 0; j < n; j++)
        r->outputs[0][first + j] = exp(x[j]) / sum;
}

static void softmax_backward_row(const SimReference *r, int64_t first, int64_t n)
{
    const double *dy = r->inputs[0] + first, *y = r->inputs[1] + first;
    double mean_dy = dot(dy, y, n);
    for (int64_t j = 0; j < n; j++)
        r->outputs[0][first + j] = bounded(y[j] * (dy[j] - mean_dy));
}

static void each_row(const SimReference *r, void (*compute)(const SimReference *, int64_t, int64_t))
{
    for (int64_t row = 0; row < r->kernel.block.rows; row++)
        compute(r, row * r->kernel.block.columns, r->kernel.block.columns);
}

static double gelu(double x)
{
    return x / 2 * (1 + tanh(sqrt(2 / acos(-1)) * (x + 0.044715 * x * x * x)));
}

static double silu(double x)
{
    return x / (1 + exp(-x));
}

/* By central differences, so that no derivative is copied from the code under test. */
static double derivative(double (*f)(double), double x)
{
    return (f(x + 1e-5) - f(x - 1e-5)) / 2e-5;
}

/* Each pair turns by the angle whose cosine is 0.8, and the backward pass turns it back. */
static double rotated(const SimReference *r, int64_t i)
{
    const double *x = r->inputs[0];
    int64_t last = r->kernel.block.rows * r->kernel.block.columns - 1;
    double sine = r->kernel.is_backward ? -0.6 : 0.6;
    return i % 2 == 0 ? 0.8 * x[i] - sine * x[i < last ? i + 1 : i] : sine * x[i - 1] + 0.8 * x[i];
}

/* Returns element @i of the first output, and stores that of the second. */
static double map(const SimReference *r, int64_t i)
{
    double *const *in = r->inputs;
    bool back = r->kernel.is_backward;
    switch (r->kernel.function) {
    case SIM_FUNCTION_ADD:
        return (in[0][i] + in[1][i]) / sqrt(2);
    case SIM_FUNCTION_COPY:
        return in[0][i];
    case SIM_FUNCTION_ROTARY:
        return rotated(r, i);
    case SIM_FUNCTION_GELU:
        return back ? in[0][i] * derivative(gelu, in[1][i]) : gelu(in[0][i]);
    case SIM_FUNCTION_GLU:
        if (back)
            r->outputs[1][i] = bounded(in[0][i] * in[1][i] * derivative(silu, in[2][i]));
        return in[0][i] * silu(in[back ? 2 : 1][i]);
    case SIM_FUNCTION_DROPOUT: /* drops one in eight */
        if (!back)
            r->outputs[1][i] = sim_scramble((uint32_t)i) >= UINT32_C(1) << 29;
        return in[0][i] * (back ? in[1] : r->outputs[1])[i] / (1 - 0.125);
    case SIM_FUNCTION_LOSS: /* one in 4096 is a target */
        return in[0][i] - (sim_scramble((uint32_t)i) < UINT32_C(1) << 20);
    default:
        return 0;
    }
}

static void column_sum(const SimReference *r)
{
    const SimRowShape s = r->kernel.block;
    for (int64_t j = 0; j < s.columns; j++)
        r->outputs[0][j] /= 2;
    for (int64_t row = 0; row < s.rows; row++)
        add_scaled(r->outputs[0], 1 / sqrt((double)s.rows), r->inputs[0] + row * s.columns,
                   s.columns);
}

static void embedding(const SimReference *r)
{
    const SimRowShape s = r->kernel.block;
    for (int64_t i = 0; r->kernel.is_backward && i < s.depth * s.columns; i++)
        r->outputs[0][i] /= 2;
    for (int64_t row = 0; row < s.rows; row++) {
        int64_t in_table = sim_token(row, s.depth) * s.columns, in_rows = row * s.columns;
        if (r->kernel.is_backward)
            add_scaled(r->outputs[0] + in_table, 1, r->inputs[0] + in_rows, s.columns);
        else
            memcpy(r->outputs[0] + in_rows, r->inputs[0] + in_table,
                   (size_t)s.columns * sizeof(double));
    }
}

static void pool_bags(const SimReference *r)
{
    const SimBagShape *s = &r->kernel.bag;
    double *y = r->outputs[0];
    memset(y, 0, (size_t)(s->bags * s->columns) * sizeof *y);
    for (int64_t id = 0; id < s->ids; id++)
        add_scaled(y + sim_bag_of(s, id) * s->columns, 1,
                   r->inputs[0] + sim_bag_row(s, id) * s->columns, s->columns);
    for (int64_t i = 0; i < s->bags * s->columns; i++)
        y[i] = bounded(y[i]);
}

/* SGD, momentum, or Adam without bias correction: betas 0.9 and 0.99, epsilon and learning rate
 * 0.001. @state has @count numbers for each moment. */
static void update(double *weights, const double *gradients, int64_t count, double *state,
                   int64_t n_moments)
{
    for (int64_t i = 0; i < count; i++) {
        double gradient = bounded(gradients[i]), step = gradient;
        if (n_moments >= 1)
            step = state[i] = 0.9 * state[i] + 0.1 * gradient;
        if (n_moments >= 2) {
            state[count + i] = 0.99 * fabs(state[count + i]) + 0.01 * gradient * gradient;
            step /= sqrt(state[count + i]) + 1e-3;
        }
        weights[i] = bounded(weights[i] - 1e-3 * step);
    }
}

static void optimizer(const SimReference *r, int64_t count)
{
    int64_t n_moments = r->kernel.block.depth;
    double *state = r->outputs[0], *weights = r->outputs[1];
    double *master = sim_dtype_bytes(r->kernel.dtype) < 4 ? state + n_moments * count : weights;
    update(master, r->inputs[0], count, state, n_moments);
    memmove(weights, master, (size_t)count * sizeof *weights);
}

static void update_table_row(const SimReference *r, int64_t row, double *gradient)
{
    int64_t n = r->kernel.bag.columns, n_state = r->kernel.bag.state_columns;
    double *weights = r->outputs[0] + row * n;
    double *state = n_state > 0 ? r->outputs[1] + row * n_state : NULL;
    if (n_state != 1) {
        int64_t n_moments = n_state > n ? 2 : 1;
        update(weights, gradient, n, state, n_state > 0 ? n_moments : 0);
        return;
    }
    for (int64_t i = 0; i < n; i++)
        gradient[i] = bounded(gradient[i]);
    *state = 0.99 * fabs(*state) + 0.01 * dot(gradient, gradient, n) / (double)n;
    for (int64_t i = 0; i < n; i++)
        weights[i] = bounded(weights[i] - 1e-3 * gradient[i] / (sqrt(*state) + 1e-3));
}

/* By way of the whole table's gradient, which back ends do without. */
static void update_bags(const SimReference *r)
{
    const SimBagShape *s = &r->kernel.bag;
    double *gradients = sim_host_allocate(s->table_rows * s->columns, sizeof *gradients);
    for (int64_t id = 0; id < s->ids; id++)
        add_scaled(gradients + sim_bag_row(s, id) * s->columns, 1,
                   r->inputs[0] + sim_bag_of(s, id) * s->columns, s->columns);
    for (int64_t id = 0; id < s->touched_rows; id++)
        update_table_row(r, sim_bag_row(s, id), gradients + sim_bag_row(s, id) * s->columns);
    free(gradients);
}

void sim_reference_compute(const SimReference *r)
{
    SimFunction function = r->kernel.function;
    bool back = r->kernel.is_backward;
    int64_t count = r->kernel.block.rows * r->kernel.block.columns;
    if (sim_kernel_family(&r->kernel) == SIM_KERNEL_MATMUL)
        matmul(r);
    else if (function == SIM_FUNCTION_ATTENTION)
        attention(r);
    else if (function == SIM_FUNCTION_LAYER_NORM || function == SIM_FUNCTION_RMS_NORM)
        each_row(r, norm_row);
    else if (function == SIM_FUNCTION_SOFTMAX || (function == SIM_FUNCTION_LOSS && !back))
        each_row(r, back ? softmax_backward_row : softmax_row);
    else if (function == SIM_FUNCTION_COLUMN_SUM)
        column_sum(r);
    else if (function == SIM_FUNCTION_EMBEDDING)
        embedding(r);
    else if (function == SIM_FUNCTION_EMBEDDING_BAG)
        (back ? update_bags : pool_bags)(r);
    else if (function == SIM_FUNCTION_SQUARE_SUM)
        r->outputs[0][0] = dot(r->inputs[0], r->inputs[0], count) / (double)count;
    else if (function == SIM_FUNCTION_OPTIMIZER)
        optimizer(r, count);
    else
        for (int64_t i = 0; i < count; i++)
            r->outputs[0][i] = bounded(map(r, i));
}
