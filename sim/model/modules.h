/* A PyTorch model's tree of modules, with their tensors as its leaves. Children are in the order
 * of registration, which is what device maps and checkpoints follow. */
#pragma once

#include <glib.h>

typedef enum {
    SIM_MODULE,
    SIM_MODULE_PARAMETER,
    SIM_MODULE_BUFFER,
    SIM_MODULE_UNSAVED_BUFFER, /* that no checkpoint holds */
} SimModuleRole;

typedef struct SimModule {
    char *path;  /* dotted; "" for the root */
    guint index; /* in the tree's list, where a parent comes before its children */
    SimModuleRole role;
    guint first_call; /* of the model, that met this tensor */
    struct SimModule *parent;
    GPtrArray *children;
    const char *no_split_class;      /* if the model lists its class in _no_split_modules */
    gint64 size_bytes, n_parameters; /* of all below it; of two tied tensors, the second has none */
    struct SimModule *tied;          /* the tensor that shares this one's storage */
} SimModule;

typedef struct {
    SimModule *root;
    GPtrArray *modules;
    GHashTable *by_path;
} SimModuleTree;

SimModuleTree *sim_module_tree_new(void);
void sim_module_tree_free(SimModuleTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimModuleTree, sim_module_tree_free)

/* The module at the dotted @path below @parent. It is added if it is new, as are those between. */
SimModule *sim_module_at(SimModuleTree *tree, SimModule *parent, const char *path);

/* Makes @module a tensor, or a larger one. */
void sim_module_add_bytes(SimModule *module, SimModuleRole role, gint64 n_parameters,
                          gint64 size_bytes);

void sim_module_tie(SimModule *first, SimModule *second);

gboolean sim_module_contains(const SimModule *outer, const SimModule *module);

/* The tensors at or below @module, in the order of a state_dict. The caller frees the array. */
GPtrArray *sim_module_list_tensors(const SimModule *module);

static inline const SimModule *sim_module_child(const SimModule *module, guint index)
{
    return module->children->pdata[index];
}

static inline gint64 sim_tensor_storage_bytes(const SimModule *tensor)
{
    return tensor->size_bytes + (tensor->tied != NULL ? tensor->tied->size_bytes : 0);
}
