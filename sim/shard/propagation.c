/* Shardy's propagation: each operation offers all its tensors, for each subscript, the longest
 * tuple that agrees with what they have. Elementwise operations go first, and where two subscripts
 * want one axis, the one that comes from the larger tensor wins. */
#include "shard/propagation.h"

#include <string.h>

typedef struct {
    const SimGraph *graph;
    SimSpec *specs;
    gboolean *is_fixed;
} Propagation;

typedef struct {
    char letter;
    SimTuple tuple;
    gboolean is_contested;
    gint64 source_elements;
} Offer;

static const SimOperand *operand_at(const SimNode *node, guint index)
{
    return index < node->n_inputs ? &node->inputs[index] : &node->outputs[index - node->n_inputs];
}

static void merge(Offer *offer, SimTuple tuple, gint64 elements)
{
    SimTuple common = sim_tuple_common_start(offer->tuple, tuple);
    if (common == offer->tuple && !offer->is_contested) {
        offer->source_elements = tuple != common ? elements : MAX(offer->source_elements, elements);
        offer->tuple = tuple;
    } else if (common != tuple && common != offer->tuple) {
        offer->tuple = common;
        offer->is_contested = TRUE;
    }
}

static gint compare_offers(gconstpointer first, gconstpointer second)
{
    const Offer *a = first;
    const Offer *b = second;
    return (a->source_elements < b->source_elements) - (a->source_elements > b->source_elements);
}

static GArray *collect_offers(const Propagation *propagation, const SimNode *node)
{
    GArray *offers = g_array_new(FALSE, FALSE, sizeof(Offer));
    for (guint i = 0; i < node->n_inputs + node->n_outputs; i++) {
        const SimOperand *operand = operand_at(node, i);
        for (guint dim = 0; operand->subscripts[dim] != '\0'; dim++) {
            SimTuple tuple = propagation->specs[operand->tensor->index].dims[dim];
            guint index = 0;
            while (index < offers->len &&
                   g_array_index(offers, Offer, index).letter != operand->subscripts[dim])
                index++;
            if (tuple != 0 && index == offers->len)
                g_array_append_vals(offers, &(Offer){.letter = operand->subscripts[dim]}, 1);
            if (tuple != 0)
                merge(&g_array_index(offers, Offer, index), tuple, sim_elements(operand->tensor));
        }
    }
    g_array_sort(offers, compare_offers);
    return offers;
}

/* Takes as much of the offer as does not clash with the tensor's other dimensions. */
static gboolean accept(SimSpec *spec, guint dim, SimTuple offered)
{
    guint taken = 0;
    for (guint other = 0; other < SIM_MAX_RANK; other++)
        taken |= other != dim ? sim_tuple_set(spec->dims[other]) : 0;
    SimTuple usable = sim_tuple_common_start(offered, sim_tuple_filter(offered, ~taken));
    gboolean grows = usable != spec->dims[dim] &&
                     sim_tuple_common_start(usable, spec->dims[dim]) == spec->dims[dim];
    spec->dims[dim] = grows ? usable : spec->dims[dim];
    return grows;
}

/* An operand of an elementwise operation takes only what its result has. */
static gboolean visit(const Propagation *propagation, const SimNode *node)
{
    g_autoptr(GArray) offers = collect_offers(propagation, node);
    gboolean changed = FALSE;
    for (guint i = node->n_inputs + node->n_outputs; i-- > 0;) {
        const SimOperand *operand = operand_at(node, i);
        for (guint index = 0; index < offers->len && !propagation->is_fixed[operand->tensor->index];
             index++) {
            Offer offer = g_array_index(offers, Offer, index);
            const char *place = strchr(operand->subscripts, offer.letter);
            if (place == NULL)
                continue;
            guint dim = (guint)(place - operand->subscripts);
            if (i < node->n_inputs && node->kind != SIM_NODE_EINSUM && node->kind != SIM_NODE_SUM)
                offer.tuple = sim_tuple_common_start(
                    offer.tuple, propagation->specs[node->outputs[0].tensor->index].dims[dim]);
            changed |= accept(&propagation->specs[operand->tensor->index], dim, offer.tuple);
        }
    }
    return changed;
}

static gboolean sweep(const Propagation *propagation, gboolean takes_einsums)
{
    const GPtrArray *passes[] = {propagation->graph->forward, propagation->graph->backward};
    gboolean changed = FALSE;
    for (gsize pass = 0; pass < G_N_ELEMENTS(passes); pass++) {
        for (guint i = 0; i < passes[pass]->len; i++) {
            const SimNode *node = passes[pass]->pdata[i];
            if (takes_einsums || node->kind != SIM_NODE_EINSUM)
                changed |= visit(propagation, node);
        }
    }
    return changed;
}

SimSpec *sim_propagate_specs(const SimEinsumProgram *program, const SimGraph *graph)
{
    g_autofree gboolean *is_fixed = g_new0(gboolean, graph->tensors->len);
    Propagation propagation = {graph, g_new0(SimSpec, graph->tensors->len), is_fixed};
    for (guint i = 0; i < graph->tensors->len; i++) {
        const SimTensor *original = sim_graph_tensor(graph, i)->gradient_of;
        guint index = original != NULL ? original->index : i;
        const SimEinsumTensor *given =
            index < program->tensors->len ? sim_einsum_tensor(program, index) : NULL;
        is_fixed[i] = given != NULL && (given->has_spec || given->n_operands == 0);
        if (is_fixed[i])
            memcpy(propagation.specs[i].dims, given->spec, sizeof given->spec);
    }
    for (guint round = 0; round < 2; round++) {
        while (sweep(&propagation, round > 0))
            continue;
    }
    return propagation.specs;
}
