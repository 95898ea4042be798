#include "model/spec.h"

SimModelSpec *sim_spec_new(void)
{
    SimModelSpec *spec = g_new0(SimModelSpec, 1);
    spec->blocks = g_array_new(FALSE, FALSE, sizeof(SimBlock));
    spec->units = g_array_new(FALSE, FALSE, sizeof(SimModelUnit));
    spec->calls = g_array_new(FALSE, FALSE, sizeof(SimModelCall));
    spec->shapes = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    return spec;
}

void sim_spec_free(SimModelSpec *spec)
{
    g_array_unref(spec->blocks);
    g_array_unref(spec->units);
    g_array_unref(spec->calls);
    g_ptr_array_unref(spec->shapes);
    g_free(spec);
}

void sim_spec_add_call(SimModelSpec *spec, const char *component, SimTokens tokens,
                       gint64 n_repeats)
{
    SimModelCall call = {component, tokens, n_repeats, spec->units->len, 0};
    g_array_append_val(spec->calls, call);
}

void sim_spec_take_apart(SimModelSpec *spec, GArray **units, GArray **blocks)
{
    *units = spec->units;
    *blocks = spec->blocks;
    spec->units = g_array_new(FALSE, FALSE, sizeof(SimModelUnit));
    spec->blocks = g_array_new(FALSE, FALSE, sizeof(SimBlock));
    g_array_index(spec->calls, SimModelCall, 0).n_units = 0;
}

void sim_spec_reopen_unit(SimModelSpec *spec, SimModelUnit unit)
{
    unit.first_block = spec->blocks->len;
    unit.n_blocks = 0;
    g_array_append_val(spec->units, unit);
    g_array_index(spec->calls, SimModelCall, spec->calls->len - 1).n_units++;
}

void sim_spec_add_layer(SimModelSpec *spec, const char *list, gint64 index)
{
    sim_spec_reopen_unit(spec, (SimModelUnit){list, .index = index});
}

void sim_spec_add_unit(SimModelSpec *spec, const char *module)
{
    sim_spec_add_layer(spec, module, -1);
}

/* Equal shapes get one copy, so that units that are alike can be told by their pointers. */
static gconstpointer keep_shape(SimModelSpec *spec, gconstpointer shape, gsize size_bytes)
{
    g_autoptr(GBytes) copy = g_bytes_new(shape, size_bytes);
    guint index = spec->shapes->len;
    if (!g_ptr_array_find_with_equal_func(spec->shapes, copy, g_bytes_equal, &index))
        g_ptr_array_add(spec->shapes, g_bytes_ref(copy));
    return g_bytes_get_data(spec->shapes->pdata[index], NULL);
}

void sim_spec_add_block(SimModelSpec *spec, SimBlock block)
{
    if (block.type->shape_bytes > 0)
        block.shape = keep_shape(spec, block.shape, block.type->shape_bytes);
    g_array_append_val(spec->blocks, block);
    g_array_index(spec->units, SimModelUnit, spec->units->len - 1).n_blocks++;
}
