/* The ranks of a sharding group deal out whole matrices, as Megatron's layer-wise optimizer does.
 * Each expert is a matrix, and so is each rank's part of one that tp splits. */
#include "plan/muon.h"

#include "core/integers.h"
#include "plan/issue.h"

enum { NEWTON_SCHULZ_STEPS = 5 };

/* Matrices of one shape, transposed if that makes them wide. */
typedef struct {
    gint64 rows, columns;
    const SimGrid *grid;
    gint64 count;
} Matrices;

static guint count_owners(const SimBuilder *builder, const SimGrid *grid)
{
    return builder->zero > 0 ? sim_builder_size(builder, grid->shard) : 1;
}

gint64 sim_count_muon_elements(const SimBuilder *builder)
{
    if (builder->runtime->optimizer != SIM_OPTIMIZER_MUON)
        return 0;
    gint64 elements = 0;
    for (guint i = 0; i < builder->tensors->len; i++) {
        const SimRankTensor *tensor = builder->tensors->pdata[i];
        if (tensor->whole->is_hidden_matrix)
            elements +=
                tensor->elements / count_owners(builder, &builder->layout->grids[tensor->grid]);
    }
    return MIN(elements, builder->elements.owned);
}

static Matrices describe(const SimBuilder *builder, const SimRankTensor *tensor)
{
    const SimLocalParameter *local = &tensor->parameter->local;
    SimPlacement resting = sim_layout_place(builder->layout, tensor->whole);
    gint64 count = tensor->whole->is_expert ? tensor->whole->shape.dims->extent /
                                                  sim_builder_size(builder, resting.dims[0])
                                            : 1;
    gint64 rows = local->rows / count;
    return (Matrices){MIN(rows, local->row_elements), MAX(rows, local->row_elements),
                      &builder->layout->grids[tensor->grid], count};
}

static void add_matrices(GArray *shapes, Matrices added)
{
    for (guint i = 0; i < shapes->len; i++) {
        Matrices *known = &g_array_index(shapes, Matrices, i);
        if (known->rows == added.rows && known->columns == added.columns &&
            known->grid == added.grid) {
            known->count += added.count;
            return;
        }
    }
    g_array_append_val(shapes, added);
}

static void store_matmul(SimBuilder *builder, const char *name, SimMatmulShape shape, guint buffer)
{
    SimDtype dtype = sim_builder_dtype(builder, buffer);
    gint64 elements = (shape.m + shape.n) * shape.k + shape.m * shape.n;
    SimBufferUse use = {buffer, .flags = SIM_USE_READ | SIM_USE_WRITE};
    SimOp op = {SIM_OP_KERNEL, .name = name, .phase = builder->phase, .uses = &use, .n_uses = 1};
    op.kernel = (SimKernel){SIM_FUNCTION_MATMUL, dtype,
                            .traffic_bytes = sim_array_bytes(dtype, elements), .matmul = shape};
    sim_program_store(builder->program, &op);
}

/* A step is A = X X', B = b A + c A A, and X = a X + B X. It holds the old and new X, A and B. */
static void iterate(SimBuilder *builder, const Matrices *matrices, gint64 n_own, SimDtype dtype)
{
    gint64 m = matrices->rows;
    gint64 n = matrices->columns;
    SimBuffer iterates = {"Newton-Schulz iterates", SIM_MEMORY_OPTIMIZER, SIM_SCOPE_STEP,
                          .dtype = dtype};
    guint buffer = sim_builder_add_buffer(builder, iterates, 2 * m * (n + m));
    sim_issue_mark(builder, buffer, SIM_USE_ALLOCATE, SIM_NO_INDEX);
    guint first = builder->program->ops->len;
    for (guint step = 0; step < NEWTON_SCHULZ_STEPS; step++) {
        store_matmul(builder, "muon.gram", (SimMatmulShape){1, m, m, n}, buffer);
        store_matmul(builder, "muon.square", (SimMatmulShape){1, m, m, m}, buffer);
        store_matmul(builder, "muon.apply", (SimMatmulShape){1, m, n, m}, buffer);
    }
    SimCall call = {first, builder->program->ops->len - first, SIM_NO_INDEX, SIM_NO_INDEX};
    for (gint64 i = 0; i < n_own; i++)
        sim_program_call(builder->program, call);
    sim_issue_mark(builder, buffer, SIM_USE_FREE, SIM_NO_INDEX);
}

/* Zero 2 and 3 leave each rank a slice of every gradient, so the slices go to the matrix's owner
 * and come back. */
static void exchange_slices(SimBuilder *builder, const Matrices *matrices, SimBufferUse whole)
{
    SimChain chain = {"muon", .unit = SIM_NO_INDEX};
    sim_chain_collective(builder, &chain, SIM_ALL_TO_ALL,
                         (SimPeers){matrices->grid->shard, .grid = matrices->grid},
                         sim_builder_bytes(builder, whole.buffer), whole);
    sim_issue_wait(builder, SIM_NO_EVENT, chain.streams);
}

/* The weights are gathered when the last owner is done, so all take the largest share. */
static void orthogonalise(SimBuilder *builder, const Matrices *matrices)
{
    const SimRuntime *runtime = builder->runtime;
    SimDtype dtype = runtime->has_one_dtype ? runtime->precision : SIM_BF16;
    guint n_owners = count_owners(builder, matrices->grid);
    gint64 n_own = sim_divide_up(matrices->count, n_owners);
    if (builder->zero < 2 || n_owners == 1) {
        iterate(builder, matrices, n_own, dtype);
        return;
    }
    SimBuffer updates = {"whole updates", SIM_MEMORY_COMMUNICATION, SIM_SCOPE_STEP, .dtype = dtype};
    guint buffer = sim_builder_add_buffer(
        builder, updates, sim_round_up(n_own * matrices->rows * matrices->columns, n_owners));
    exchange_slices(builder, matrices, (SimBufferUse){buffer, .flags = SIM_USE_ALLOCATE});
    iterate(builder, matrices, n_own, dtype);
    exchange_slices(builder, matrices, (SimBufferUse){.buffer = buffer});
    sim_issue_mark(builder, buffer, SIM_USE_FREE, SIM_NO_INDEX);
}

void sim_orthogonalise_updates(SimBuilder *builder)
{
    if (builder->runtime->optimizer != SIM_OPTIMIZER_MUON)
        return;
    g_autoptr(GArray) shapes = g_array_new(FALSE, FALSE, sizeof(Matrices));
    for (guint i = 0; i < builder->tensors->len; i++) {
        const SimRankTensor *tensor = builder->tensors->pdata[i];
        if (tensor->whole->is_hidden_matrix)
            add_matrices(shapes, describe(builder, tensor));
    }
    for (guint i = 0; i < shapes->len; i++)
        orthogonalise(builder, &g_array_index(shapes, Matrices, i));
}
