#include "shard/embedding/exchange.h"

#include <math.h>

gint sim_lookups_add_value(const SimLookups *lookups, SimValue value, double elements)
{
    value.size_bytes = (gint64)ceil(elements) * sim_dtype_bytes(value.dtype);
    return sim_local_add_value(lookups->local, value);
}

void sim_lookups_add_copy(const SimLookups *lookups, const char *name, SimDtype dtype,
                          double traffic_bytes, SimValueSet reads, gint result)
{
    gint64 elements = (gint64)ceil(traffic_bytes / (double)(2 * sim_dtype_bytes(dtype)));
    SimKernel kernel =
        sim_flat_kernel(SIM_FUNCTION_COPY, dtype, elements, (gint64)ceil(traffic_bytes));
    if (elements > 0)
        sim_local_append_kernel(lookups->local, name, kernel, reads, result);
}

void sim_lookups_send(const SimLookups *lookups, SimLocalOp op, SimEmbeddingAxis axis,
                      double size_bytes, double most_bytes)
{
    op.kind = SIM_OP_COLLECTIVE;
    op.group = &lookups->plan->groups[axis];
    op.axes = op.group->axes;
    op.message_bytes = (gint64)ceil(MAX(size_bytes, most_bytes));
    op.own_bytes = (gint64)ceil(size_bytes);
    op.is_async = TRUE;
    sim_local_append(lookups->local, op);
}

void sim_lookups_wait(const SimLookups *lookups, SimValueSet values)
{
    sim_local_append(lookups->local, (SimLocalOp){"wait", .kind = SIM_OP_MARKER, .reads = values});
}
