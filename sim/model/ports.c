#include "model/ports.h"

/* The latest activation of one name. */
typedef struct {
    guint writer;
    guint first_reader, last_reader; /* among later units */
    SimPort *last_input;             /* the last reader's; NULL if there is none yet */
} Latest;

static void note_read(SimUnitPorts *ports, Latest *latest, const char *name, guint unit)
{
    if (latest->writer == unit || (latest->last_input != NULL && latest->last_reader == unit))
        return;
    if (latest->last_input != NULL) {
        latest->last_input->next_reader = (gint)(unit - latest->last_reader);
    } else {
        SimUnitPorts *writer = &ports[latest->writer];
        g_assert(writer->n_outputs < SIM_MAX_PORTS);
        writer->outputs[writer->n_outputs++] =
            (SimPort){name, .first_reader = (gint)(unit - latest->writer)};
        latest->first_reader = unit;
    }
    g_assert(ports[unit].n_inputs < SIM_MAX_PORTS);
    latest->last_reader = unit;
    latest->last_input = &ports[unit].inputs[ports[unit].n_inputs++];
    *latest->last_input = (SimPort){name, .first_reader = (gint)latest->first_reader - (gint)unit};
}

static void note_block(SimUnitPorts *ports, GHashTable *by_name, const SimBlock *block, guint unit)
{
    for (guint i = 0; i < SIM_MAX_PORTS; i++) {
        if (block->inputs[i] != NULL)
            note_read(ports, g_hash_table_lookup(by_name, block->inputs[i]), block->inputs[i],
                      unit);
    }
    for (guint i = 0; i < SIM_MAX_PORTS && block->outputs[i] != NULL; i++)
        g_hash_table_insert(by_name, (gpointer)block->outputs[i],
                            g_memdup2(&(Latest){.writer = unit}, sizeof(Latest)));
}

SimUnitPorts *sim_find_ports(const SimModelSpec *spec)
{
    SimUnitPorts *ports = g_new0(SimUnitPorts, spec->units->len);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint index = 0; index < spec->units->len; index++) {
        const SimModelUnit *unit = sim_spec_unit(spec, index);
        for (guint i = 0; i < unit->n_blocks; i++)
            note_block(ports, by_name, sim_spec_block(spec, unit->first_block + i), index);
    }
    return ports;
}

static gboolean lists_equal(const SimPort *a, const SimPort *b, guint n_ports)
{
    for (guint i = 0; i < n_ports; i++) {
        if (a[i].first_reader != b[i].first_reader || a[i].next_reader != b[i].next_reader ||
            !g_str_equal(a[i].name, b[i].name))
            return FALSE;
    }
    return TRUE;
}

gboolean sim_ports_equal(const SimUnitPorts *a, const SimUnitPorts *b)
{
    return a->n_inputs == b->n_inputs && a->n_outputs == b->n_outputs &&
           lists_equal(a->inputs, b->inputs, a->n_inputs) &&
           lists_equal(a->outputs, b->outputs, a->n_outputs);
}
