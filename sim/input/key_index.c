#include "input/key_index.h"

#include "core/io/catalogue.h"
#include "core/job/device.h"
#include "input/faults.h"
#include "input/kinds/kinds.h"
#include "input/schema.h"
#include "input/towers.h"

/* These are read before any table is. */
static const SimKey early_keys[] = {
    {"about", SIM_KEY_FREE_FORM, .help = "a comment"},
    {"model", SIM_KEY_TEXT, .help = "a catalogue name, the path of a config.json, or a shape"},
    {"model.kind", SIM_KEY_CHOICE, .help = "decides which other keys apply",
     .choices = sim_model_kind_names, .fallback = "transformer"},
    {"platform", SIM_KEY_TEXT, .help = "a catalogue name or a file, or the keys of a platform"},
    {0},
};

static const struct {
    const char *name, *catalogue;
} catalogued[] = {
    {"model", SIM_CATALOGUE_MODELS},
    {"model.name", SIM_CATALOGUE_MODELS},
    {"framework", SIM_CATALOGUE_FRAMEWORKS},
    {"platform", SIM_CATALOGUE_PLATFORMS},
    {"platform.name", SIM_CATALOGUE_PLATFORMS},
    {SIM_DEVICE_PREFIX "preset", SIM_CATALOGUE_PLATFORMS},
    {"faults.device", SIM_CATALOGUE_PLATFORMS},
};

static void add_table(GArray *index, const SimKey *keys, const char *prefix, const char *owner)
{
    for (const SimKey *key = keys; key->name != NULL; key++) {
        g_autofree char *name = g_strconcat(prefix, key->name, NULL);
        SimIndexedKey entry = {g_intern_string(name), key, owner, NULL};
        for (gsize i = 0; i < G_N_ELEMENTS(catalogued); i++) {
            if (g_str_equal(name, catalogued[i].name))
                entry.catalogue = catalogued[i].catalogue;
        }
        g_array_append_val(index, entry);
    }
}

GArray *sim_key_index(void)
{
    GArray *index = g_array_new(FALSE, FALSE, sizeof(SimIndexedKey));
    add_table(index, early_keys, "", "any workload");
    add_table(index, sim_workload_keys, "", sim_input_transformer.title);
    for (const SimBlockType *const *type = sim_layer_blocks; *type != NULL; type++) {
        g_autofree char *prefix = g_strconcat("model.", (*type)->name, ".", NULL);
        if ((*type)->keys != NULL)
            add_table(index, (*type)->keys, prefix, sim_join_name("the block ", (*type)->name));
    }
    for (const SimKeySection *section = sim_encoder_sections; section->name != NULL; section++)
        add_table(index, section->keys, sim_join_name(section->name, "."), section->title);
    for (const SimInputKind *const *kind = sim_input_kinds; *kind != NULL; kind++)
        add_table(index, (*kind)->keys, "", (*kind)->title);
    add_table(index, sim_fault_keys, "faults.", "a fault");
    add_table(index, sim_device_keys, SIM_DEVICE_PREFIX, "a device");
    return index;
}
