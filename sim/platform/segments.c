#include "platform/segments.h"

#include <stdlib.h>

#include "core/integers.h"
#include "shard/layout.h"

static int compare_spans(const void *a, const void *b)
{
    return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

SimGroupSpans sim_find_group_spans(const SimWorkload *workload)
{
    SimGroupSpans spans = {0};
    SimLayout layout;
    if (!sim_trains_layers(workload) || !sim_is_by_degrees(&workload->parallel) ||
        !sim_layout_init(&layout, &workload->parallel, &workload->runtime, NULL))
        return spans;
    for (guint i = 0; i < layout.mesh.n_axes; i++)
        spans.ranks[spans.n_spans++] =
            (gint64)layout.mesh.axes[i].size * layout.mesh.axes[i].stride;
    qsort(spans.ranks, spans.n_spans, sizeof *spans.ranks, compare_spans);
    return spans;
}

/* Of groups that cannot all be whole the inner ones win, as they carry the most traffic. */
static gint64 find_least_block(const SimGroupSpans *spans, gint64 node_devices,
                               gint64 domain_devices)
{
    gint64 block = node_devices;
    for (guint i = 0; i < spans->n_spans; i++) {
        gint64 wider = sim_lcm(block, spans->ranks[i]);
        block = wider <= domain_devices ? wider : block;
    }
    return block;
}

/* A ring uses only as many NICs as its smallest part has. So a block that divides the job, and each
 * group that is larger than a domain, is preferred, as long as it fills over half a domain. */
gint64 sim_choose_segment(const SimGroupSpans *spans, gint64 n_devices, gint64 node_devices,
                          gint64 domain_devices)
{
    if (n_devices <= domain_devices)
        return domain_devices;
    gint64 common = n_devices;
    for (guint i = 0; i < spans->n_spans; i++)
        common = spans->ranks[i] > domain_devices ? sim_gcd(common, spans->ranks[i]) : common;
    gint64 least = find_least_block(spans, node_devices, domain_devices);
    g_assert(least > 0);
    gint64 largest = domain_devices / least * least;
    for (gint64 block = largest; 2 * block > domain_devices; block -= least) {
        if (common % block == 0)
            return block;
    }
    return largest;
}
